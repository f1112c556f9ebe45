package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import java.lang.invoke.VarHandle;

/**
 * An onlooker's cursor over a slot's unread messages. It stores nothing, so the receiver may overtake it at any moment:
 * whatever it loads from a frame counts only if {@code handled}, loaded afterwards, has not passed that frame.
 *
 * <p>It covers at most one lap of the ring, however busy the sender and whatever the memory holds.
 */
public final class UnreadWalk {
    private final Ring ring;
    private final SlotState state;
    private final long stop;
    private long position;
    private long trailer;
    private boolean damaged;

    /** Starts at the first unread frame of an allocated slot. */
    public UnreadWalk(Ring ring, SlotState state) {
        this.ring = ring;
        this.state = state;
        // Both words only grow, so each bound is tested against the load that cannot be too new for it.
        long freedBefore = state.freedAcquire();
        long handled = state.handledAcquire();
        long freedAfter = state.freedAcquire();
        this.damaged = !SlotState.isPosition(handled)
                || !SlotState.isPosition(freedBefore)
                || freedBefore > handled
                || handled > ring.limit(freedAfter);
        this.position = damaged ? 0 : handled;
        this.stop = ring.limit(position);
    }

    /** Moves to the next message that is still unread. */
    public boolean next() {
        while (!damaged && position < stop) {
            long published = state.positionAcquire(); // [position] acquire
            long found = ring.trailerAcquire(position); // [frame] acquire
            long handled = state.handledAcquire(); // [clear] acquire
            if (!SlotState.isPosition(handled) || !SlotState.isPosition(published)) {
                damaged = true;
            } else if (handled > position) {
                position = handled;
            } else if (found == 0) {
                damaged = published > position;
                return false;
            } else if (!ring.isValid(position, found) || endOf(found) > ring.limit(handled)) {
                damaged = true;
            } else {
                trailer = found;
                position = endOf(found);
                if (Frame.kind(found) == Frame.MESSAGE) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether the walk ended at a word that cannot be right. */
    public boolean isDamaged() {
        return damaged;
    }

    /** The end of the last frame passed: after {@link #next} has found a message, that message's position. */
    public long position() {
        return position;
    }

    public int tag() {
        return Frame.tag(trailer);
    }

    public int size() {
        return Frame.size(trailer);
    }

    /** Whether a handler has seen the message. */
    public boolean wasDelivered() {
        return position <= state.deliveredAcquire();
    }

    /** Copies the start of the payload. The copy may be torn unless {@link #isStillUnread} holds afterwards. */
    public byte[] copy(int maxBytes) {
        byte[] copy = new byte[Math.min(size(), maxBytes)];
        ring.getBytes(ring.payloadOffset(position), copy, 0, copy.length);
        return copy;
    }

    /** Whether the message is unread even now, so that all that was loaded since {@link #next} belongs to it. */
    public boolean isStillUnread() {
        VarHandle.loadLoadFence();
        return state.handledAcquire() < position; // [clear] acquire
    }

    private long endOf(long found) {
        return position + Frame.bytes(Frame.size(found));
    }
}
