package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.SubscriberTable.FREE;
import static io.pigeonhole.layout.SubscriberTable.LATEST;
import static io.pigeonhole.layout.SubscriberTable.LOSSLESS;
import static io.pigeonhole.layout.SubscriberTable.LOSSY;
import static io.pigeonhole.layout.SubscriberTable.NAMED_CURSOR;

import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * How a subscriber takes and leaves a seat whose lock it holds.
 *
 * <p>A lossless joiner stores its cursor and then reads the publisher's intent, while the publisher stores its intent
 * and then reads the cursors. Both fence in between, so at least one sees the other.
 */
public final class Subscription {
    public final int index;

    /** The epoch that this subscriber will publish, once it holds that epoch's alive lock. */
    public final long epoch;

    private final TopicMemory memory;
    private final SubscriberState state;
    private long tenancy;

    public Subscription(TopicMemory memory, int index) {
        this.memory = memory;
        this.index = index;
        this.state = memory.subscriberState(index);
        this.tenancy = memory.seats.tenancyAcquire(index);
        this.epoch = SubscriberTable.epoch(tenancy + SubscriberTable.tenancy(1, FREE));
    }

    /** Starts afresh, as a subscriber of this kind, at the oldest message or else behind the newest. */
    public TopicReader join(int kind, boolean fromOldest, String name, long pid) {
        publish(FREE);
        VarHandle.storeStoreFence(); // whoever reads the last tenant's name must not get this one's
        state.putName(name);
        state.putPid(pid);
        state.putMissed(0);
        state.resetMessages();
        state.putDeliveredRelease(0);
        RingWalk start = new RingWalk(memory);
        start = fromOldest ? start.skipTo(memory.oldest) : start.toEnd();
        state.putHandledRelease(start.count);
        if (kind != LOSSY && kind != LATEST) {
            holdPublisher(start);
        }
        TopicReader reader = kind == LATEST
                ? new LatestReader(Objects.requireNonNull(memory.latest), state, memory.damage)
                : new RingReader(memory, state, kind, start);
        publish(kind);
        return reader;
    }

    /** Goes on behind the last message that the seat's named cursor has handled. */
    public TopicReader resume(long pid) {
        long handled = state.handledAcquire();
        RingWalk walk = new RingWalk(memory).skipTo(memory.oldest);
        for (long trailer; (trailer = walk.peek()) != 0 && walk.count < handled; ) {
            walk.pass(trailer);
        }
        if (walk.count != handled) {
            throw memory.damage.damaged("a lossless subscriber's cursor");
        }
        state.putCursorRelease(walk.position);
        state.putPid(pid);
        publish(NAMED_CURSOR);
        return new RingReader(memory, state, NAMED_CURSOR, walk);
    }

    /** Whether the seat is still this subscriber's. */
    public boolean isHeld() {
        return memory.seats.tenancyAcquire(index) == tenancy;
    }

    /** Frees the seat, unless it holds a named cursor. */
    public void leave() {
        if (SubscriberTable.kind(tenancy) != NAMED_CURSOR) {
            memory.seats.vacate(index, tenancy);
        }
    }

    /** Until the start is settled even a named joiner counts as unnamed, so a death leaves no cursor behind. */
    private void holdPublisher(RingWalk start) {
        state.putCursorRelease(start.position);
        publish(LOSSLESS);
        VarHandle.fullFence(); // [join] the subscriber's fence
        start.skipTo(memory.intent);
        state.putHandledRelease(start.count);
        state.putCursorRelease(start.position);
    }

    private void publish(int kind) {
        tenancy = SubscriberTable.tenancy(epoch, kind);
        memory.seats.putTenancyRelease(index, tenancy);
    }
}
