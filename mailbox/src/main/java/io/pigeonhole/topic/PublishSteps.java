package io.pigeonhole.topic;

import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.ClaimView;
import io.pigeonhole.internal.topic.Laggards;
import io.pigeonhole.internal.topic.PublishLimits;
import io.pigeonhole.internal.topic.PublisherAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.TopicSignals;
import io.pigeonhole.protocol.topic.Sleepers;
import io.pigeonhole.protocol.topic.TopicWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;

/**
 * The steps of publishing: reserve room, copy, publish, wake the sleepers, and make room for the next message.
 * {@link Publisher} puts them together, and extends this class so that a message pays no load for the division.
 *
 * <p>An {@code Error} may leave the writer between two steps, as a death does. So it abandons the guard, by a store and
 * not by a call, and the next publisher recovers.
 */
abstract class PublishSteps {
    static final int NO_ROOM = TopicWriter.FULL;

    final CloseGuard guard;
    final PublisherAttachment attachment;
    final TopicWriter writer;
    final ClaimView claim;
    final int maxMessageBytes;
    final Ring ring;
    final ByteBuffer ringForAgrona;
    final ClaimOwner owner;
    private final int maxTag;
    private final TopicSignals signals;
    private final Sleepers sleepers;
    private final long epoch;
    private final Laggards laggards;
    private final Backoff wait = new Backoff();

    PublishSteps(PublisherAttachment attachment) {
        this.attachment = attachment;
        this.guard = new CloseGuard(
                attachment, " has an open claim, or is in use by another thread; commit or close the claim first");
        this.writer = attachment.writer;
        this.maxMessageBytes = attachment.files.geometry.maxMessageBytes();
        this.maxTag = attachment.files.geometry.maxTag();
        this.ring = attachment.files.memory.ring;
        this.ringForAgrona = ring.view(0, ring.capacity());
        this.signals = attachment.files.memory.signals;
        this.sleepers = new Sleepers(signals);
        this.epoch = attachment.epoch;
        this.laggards = new Laggards(attachment.files);
        this.owner = new Owner();
        this.claim = new ClaimView(owner, ring);
    }

    /** Returns the payload's offset, and then stays inside the guard until {@link #end}; or {@link #NO_ROOM}. */
    final int tryReserve(int tag, int length) {
        return tryReserve(tag, length, false);
    }

    /** A retry is no new refusal. */
    private int tryReserve(int tag, int length, boolean isRetry) {
        if (tag < 0 || tag > maxTag || length < 0 || length > maxMessageBytes) {
            throw PublishLimits.refusal(tag, length, attachment.files);
        }
        guard.enter();
        try {
            int at = signals.isHeldBy(epoch) ? writer.claim(length) : NO_ROOM;
            return at != NO_ROOM ? at : reserveAfterDeaths(length, isRetry);
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    final int reserve(int tag, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        int at = tryReserve(tag, length);
        if (at == NO_ROOM) {
            wait.begin(timeout);
            do {
                if (!wait.pauseOn(attachment.files) && !laggards.dropTheDead()) {
                    throw new MailboxTimeoutException(attachment.files + " is still full after " + wait + ": "
                            + laggards.describeSlowest(writer.published()));
                }
                at = tryReserve(tag, length, true);
            } while (at == NO_ROOM);
        }
        return at;
    }

    final long publishReserved(int tag, int length) {
        return end(writer.publish(tag, length), length);
    }

    /** Leaves the guard, unless dropping dead subscribers makes room. */
    private int reserveAfterDeaths(int length, boolean isRetry) {
        int at = NO_ROOM;
        try {
            if (!signals.isHeldBy(epoch)) {
                throw attachment.files.lostLock(attachment);
            }
            if (laggards.dropTheDead(writer.slowestCursor())) {
                at = writer.claim(length);
            }
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        }
        if (at == NO_ROOM) {
            if (!isRetry) {
                attachment.files.memory.counts.countRefusal();
            }
            guard.exit();
        }
        return at;
    }

    /** Tells the sleepers of a message, prepares for the next, and leaves the guard. */
    private long end(long number, int length) {
        try {
            long asleep = sleepers.take();
            if (asleep != 0) {
                attachment.ring(asleep);
            }
            if (writer.prepareNext(length)) {
                sleepers.relax();
            }
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        }
        guard.exit();
        return number;
    }

    private final class Owner implements ClaimOwner {
        @Override
        public long commit(int tag, int length, int claimedLength) {
            guard.adopt();
            if (!signals.isHeldBy(epoch)) {
                guard.exit();
                throw attachment.files.lostLock(attachment);
            }
            return end(writer.commit(tag, length, claimedLength), length);
        }

        @Override
        public void abort(int claimedLength) {
            guard.adopt();
            if (signals.isHeldBy(epoch)) {
                writer.abort(claimedLength);
            }
            guard.exit();
        }

        @Override
        public CloseGuard heldGuard() {
            return guard;
        }
    }
}
