package io.pigeonhole.internal.topic;

import static io.pigeonhole.internal.topic.TopicDirectory.PUBLISHER_ROLE;

import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.BellPull;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicSignals;
import io.pigeonhole.protocol.topic.TopicMemory;
import io.pigeonhole.protocol.topic.TopicWriter;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** The publisher's hold on a topic: its locks, and its ends of the subscribers' bells. */
public final class PublisherAttachment implements Guarded {
    public final TopicFiles files;
    public final TopicWriter writer;
    public final long epoch;
    private final TopicMemory memory;
    private final OwnerLock owner;
    private final @Nullable BellPull[] bells;

    private PublisherAttachment(TopicFiles files, OwnerLock owner) throws IOException {
        this.files = files;
        this.owner = owner;
        this.memory = files.memory;
        this.bells = new BellPull[memory.seats.seats()];
        this.epoch = memory.signals.publisherEpochAcquire() + 1;
        files.beginEpoch(owner, PUBLISHER_ROLE, epoch);
        memory.signals.putPublisherRelease(epoch, Host.pid());
        VarHandle.fullFence(); // either an eviction finds this epoch, or this finds the abandonment
        files.checkNotAbandoned();
        this.writer = new TopicWriter(memory);
        ring(~TopicSignals.FENCING); // the last publisher may have died with a ring still to give
    }

    /** Returns null if the topic has a publisher. */
    public static @Nullable PublisherAttachment tryTake(TopicFiles files) {
        OwnerLock owner = null;
        PublisherAttachment attachment = null;
        try {
            owner = files.tryOwn(PUBLISHER_ROLE);
            if (owner != null) {
                files.checkInPlace();
                attachment = new PublisherAttachment(files, owner);
            }
            return attachment;
        } catch (IOException e) {
            throw files.directory.failure("publish to", e);
        } finally {
            if (attachment == null && owner != null) {
                owner.close();
            }
        }
    }

    /** Wakes those subscribers that have one of these bits and are asleep. */
    public void ring(long bits) {
        for (long left = bits; left != 0; left &= left - 1) {
            for (int seat = Long.numberOfTrailingZeros(left);
                    seat < bells.length;
                    seat += TopicSignals.SUBSCRIBER_BITS) {
                if (memory.subscriberState(seat).takeAsleep()) {
                    bell(seat).ring(SubscriberTable.epoch(memory.seats.tenancyAcquire(seat)));
                }
            }
        }
    }

    @Override
    public void wake() {
        // A publisher that waits for room naps outside the guard.
    }

    @Override
    public void release() {
        try (owner) {
            for (BellPull bell : bells) {
                if (bell != null) {
                    bell.close();
                }
            }
        }
    }

    @Override
    public String toString() {
        return "the publisher of " + files;
    }

    private BellPull bell(int seat) {
        BellPull bell = bells[seat];
        if (bell == null) {
            bell = new BellPull(files.bell(seat));
            bells[seat] = bell;
        }
        return bell;
    }
}
