package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.SeatTable.FREE;
import static io.pigeonhole.layout.SeatTable.LATEST;
import static io.pigeonhole.layout.SeatTable.LOSSLESS;
import static io.pigeonhole.layout.SeatTable.LOSSY;
import static io.pigeonhole.layout.SeatTable.NAMED_CURSOR;

import io.pigeonhole.layout.Seat;
import io.pigeonhole.layout.SeatTable;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * How a subscriber takes and leaves a seat whose lock it holds.
 *
 * <p>A lossless joiner stores its cursor and then reads the publisher's intent, while the publisher stores its intent
 * and then reads the cursors. Both fence in between, so at least one sees the other.
 */
public final class Seating {
    public final int index;

    /** The epoch that this subscriber will publish, once it holds that epoch's alive lock. */
    public final long epoch;

    private final TopicMemory memory;
    private final Seat seat;
    private long tenancy;

    public Seating(TopicMemory memory, int index) {
        this.memory = memory;
        this.index = index;
        this.seat = memory.seat(index);
        this.tenancy = memory.seats.tenancyAcquire(index);
        this.epoch = SeatTable.epoch(tenancy + SeatTable.tenancy(1, FREE));
    }

    /** Starts afresh, as a subscriber of this kind, at the oldest message or else behind the newest. */
    public TopicReader join(int kind, boolean fromOldest, String name, long pid) {
        publish(FREE);
        VarHandle.storeStoreFence(); // whoever reads the last tenant's name must not get this one's
        seat.putName(name);
        seat.putPid(pid);
        seat.putMissed(0);
        seat.putDeliveredRelease(0);
        RingWalk start = new RingWalk(memory);
        start = fromOldest ? start.skipTo(memory.oldest) : start.toEnd();
        seat.putHandledRelease(start.count);
        if (kind != LOSSY && kind != LATEST) {
            holdPublisher(start);
        }
        TopicReader reader = kind == LATEST
                ? new LatestReader(Objects.requireNonNull(memory.latest), seat, memory.damage)
                : new RingReader(memory, seat, kind, start);
        publish(kind);
        return reader;
    }

    /** Goes on behind the last message that the seat's named cursor has handled. */
    public TopicReader resume(long pid) {
        long handled = seat.handledAcquire();
        RingWalk walk = new RingWalk(memory).skipTo(memory.oldest);
        for (long trailer; (trailer = walk.peek()) != 0 && walk.count < handled; ) {
            walk.pass(trailer);
        }
        if (walk.count != handled) {
            throw memory.damage.damaged("a lossless subscriber's cursor");
        }
        seat.putCursorRelease(walk.position);
        seat.putPid(pid);
        publish(NAMED_CURSOR);
        return new RingReader(memory, seat, NAMED_CURSOR, walk);
    }

    /** Whether the seat is still this subscriber's. */
    public boolean isHeld() {
        return memory.seats.tenancyAcquire(index) == tenancy;
    }

    /** Frees the seat, unless it holds a named cursor. */
    public void leave() {
        if (SeatTable.kind(tenancy) != NAMED_CURSOR) {
            memory.seats.vacate(index, tenancy);
        }
    }

    /** Until the start is settled even a named joiner counts as unnamed, so a death leaves no cursor behind. */
    private void holdPublisher(RingWalk start) {
        seat.putCursorRelease(start.position);
        publish(LOSSLESS);
        VarHandle.fullFence(); // [join] the subscriber's fence
        start.skipTo(memory.intent);
        seat.putHandledRelease(start.count);
        seat.putCursorRelease(start.position);
    }

    private void publish(int kind) {
        tenancy = SeatTable.tenancy(epoch, kind);
        memory.seats.putTenancyRelease(index, tenancy);
    }
}
