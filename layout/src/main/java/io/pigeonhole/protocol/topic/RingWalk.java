package io.pigeonhole.protocol.topic;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Mark;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;

/**
 * Steps over a topic's frames and counts its messages, with every check. The publisher may overtake it at any moment,
 * and it then goes on from a mark, so its count is always right.
 */
final class RingWalk {
    private final TopicMemory memory;
    private final Ring ring;

    long position;

    /** The number of messages before the position. */
    long count;

    RingWalk(TopicMemory memory) {
        this.memory = memory;
        this.ring = memory.ring;
    }

    /** Moves to a mark, unless it is that far already. */
    RingWalk skipTo(Mark mark) {
        long to;
        long before;
        do {
            to = mark.positionAcquire();
            before = mark.countAt(to);
        } while (before == Mark.MOVED);
        if (!SlotState.isPosition(to) || to > memory.recent.positionAcquire()) {
            throw memory.damage.damaged("a position");
        }
        if (to > position) {
            if (before < count || before - count > (to - position) / Frame.LINE) {
                throw memory.damage.damaged("a message count");
            }
            position = to;
            count = before;
        }
        return this;
    }

    /** Moves behind the last message that was published before this call. */
    RingWalk toEnd() {
        skipTo(memory.recent);
        long far = position + ring.capacity(); // a faster publisher must not keep the walk going for ever
        for (long trailer; position < far && (trailer = peek()) != 0; ) {
            pass(trailer);
        }
        return this;
    }

    /** Passes over padding and whatever has been overwritten, and returns the next message's trailer, or 0. */
    long peek() {
        while (true) {
            long published = memory.recent.positionAcquire();
            long trailer = ring.trailerAcquire(position); // [frame] acquire
            long oldest = memory.oldest.positionAcquire(); // [lap] after any trailer, even an empty or invalid one
            if (oldest > position) {
                skipTo(memory.oldest);
            } else if (trailer == 0 && published <= position) {
                return 0;
            } else if (!ring.isValid(position, trailer) || position + bytes(trailer) > ring.limit(oldest)) {
                throw memory.damage.damaged("a frame");
            } else if (Frame.kind(trailer) == Frame.MESSAGE) {
                return trailer;
            } else {
                position += bytes(trailer);
            }
        }
    }

    /** Moves past the message that {@link #peek} found. */
    void pass(long trailer) {
        position += bytes(trailer);
        count++;
    }

    private static int bytes(long trailer) {
        return Frame.bytes(Frame.size(trailer));
    }
}
