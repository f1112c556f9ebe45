package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;

/** What a new sender does with a slot whose last sender may have died at any step. The receiver may be running. */
public final class SlotRecovery {
    public static final long CORRUPT = -1;

    private SlotRecovery() {}

    /** Whether every frame has been handled. The answer is stable only while the slot has no sender. */
    public static boolean isDrained(Ring ring, SlotState state) {
        while (true) {
            long handled = state.handledAcquire();
            if (!SlotState.isPosition(handled)) {
                return false;
            }
            long trailer = ring.trailerAcquire(handled);
            if (state.handledAcquire() == handled) { // [clear] acquire
                return trailer == 0 && state.positionAcquire() <= handled;
            }
        }
    }

    /**
     * Finds the end of the last frame. That is all it takes if the last sender closed, or there was none.
     *
     * @return the position to go on from, or {@link #CORRUPT} after taking the slot out of service
     */
    public static long resume(Ring ring, SlotState state) {
        long position = findEnd(ring, state);
        if (position == CORRUPT || !ring.isWithinLap(position, state.freedAcquire())) {
            state.takeOutOfService();
            return CORRUPT;
        }
        state.putPositionRelease(position);
        return position;
    }

    /** As {@link #resume}, and erases what a dead sender wrote beyond its last frame. */
    public static long takeOver(Ring ring, SlotState state) {
        long position = resume(ring, state);
        if (position != CORRUPT) {
            // An unfinished payload or batch is at most one frame long, and its words would be read as trailers.
            long limit = ring.limit(state.freedAcquire()); // [freed] acquire
            ring.clear(position, Math.max(position, Math.min(position + ring.maxFrameBytes(), limit)));
        }
        return position;
    }

    /** The stored position lags if the sender died just after a trailer, so step over the frames beyond it. */
    private static long findEnd(Ring ring, SlotState state) {
        long position = state.positionAcquire();
        while (SlotState.isPosition(position)) {
            long trailer = ring.trailerAcquire(position);
            long handled = state.handledAcquire(); // [clear] acquire: a cleared trailer shows in handled
            if (!SlotState.isPosition(handled) || position > ring.limit(handled)) {
                break;
            } else if (handled > position) {
                position = handled;
            } else if (trailer == 0) {
                return position;
            } else if (ring.isValid(position, trailer)) {
                position += Frame.bytes(Frame.size(trailer));
            } else {
                break;
            }
        }
        return CORRUPT;
    }
}
