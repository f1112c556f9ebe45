package io.pigeonhole.protocol.topic;

import io.pigeonhole.layout.SubscriberTable;
import java.lang.invoke.VarHandle;

/**
 * Takes the oldest frames back for the publisher, as far as the lossless subscribers allow. It remembers one frame
 * boundary in each chunk, with its count, so it never reads the ring.
 */
final class Reclaimer {
    private final TopicMemory memory;
    private final long[] positions;
    private final long[] counts;
    private final int mask;

    /** The remembered boundaries are a queue, whose first is {@code oldest}. */
    private int first;

    private int last;

    /** The lowest cursor at the last scan. */
    private long slowest;

    Reclaimer(TopicMemory memory, long oldest) {
        this.memory = memory;
        this.positions = new long[2 * (memory.ring.capacity() / memory.chunk)];
        this.counts = new long[positions.length];
        this.mask = positions.length - 1;
        this.positions[first] = oldest;
    }

    long oldest() {
        return positions[first];
    }

    /** Remembers a boundary if it is the first in its chunk, and returns whether it was. */
    boolean remember(long position, long count) {
        if (!TopicMemory.crossesChunk(positions[last], position, memory.chunk)) {
            return false;
        }
        last = (last + 1) & mask;
        positions[last] = position;
        counts[last] = count;
        return true;
    }

    /** Moves {@code oldest} to this position or just beyond, or else as near as it may, and clears the lines. */
    void reclaim(long wanted) {
        int to = choose(wanted);
        if (positions[to] < wanted) {
            scan();
            to = choose(wanted);
        }
        if (to == first) {
            return;
        }
        memory.intent.advance(positions[to], counts[to]);
        VarHandle.fullFence(); // [join] the publisher's fence
        if (scan() >= positions[to]) {
            memory.oldest.advance(positions[to], counts[to]); // [lap] before any line is touched
            memory.ring.clear(positions[first], positions[to]);
            first = to;
        }
    }

    /** Returns the lowest cursor, or the largest number if nobody holds the publisher. */
    long scan() {
        SubscriberTable seats = memory.seats;
        long lowest = Long.MAX_VALUE;
        for (int seat = 0; seat < seats.seats(); seat++) {
            if (SubscriberTable.holdsPublisher(seats.tenancyAcquire(seat))) {
                lowest = Math.min(lowest, memory.subscriberState(seat).cursorAcquire()); // [cursor] acquire
            }
        }
        slowest = lowest;
        return lowest;
    }

    /** How far {@code oldest} could move now. */
    long reclaimable() {
        scan();
        return positions[choose(Long.MAX_VALUE)];
    }

    long slowest() {
        return slowest;
    }

    private int choose(long wanted) {
        int at = first;
        while (at != last && positions[at] < wanted && positions[(at + 1) & mask] <= slowest) {
            at = (at + 1) & mask;
        }
        return at;
    }
}
