package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import java.lang.invoke.VarHandle;

/**
 * The sender's side of a slot. Each {@link #claim} that succeeds is followed by one {@link #publish}, {@link #commit}
 * or {@link #abort}. Then comes {@link GlobalFlag#raise}.
 */
public final class SlotWriter {
    public static final int FULL = -1;

    private final Ring ring;
    private final SlotState state;
    private long position;

    /** Frames may end here or before without a look at {@code freed} or a thought for the wrap. */
    private long limit;

    /** Starts at 0 in a new slot, and otherwise where {@link SlotRecovery#takeOver} says. */
    public SlotWriter(Ring ring, SlotState state, long position) {
        this.ring = ring;
        this.state = state;
        this.position = position;
    }

    public long position() {
        return position;
    }

    /** Finds room for a payload, and returns its offset in the ring, or {@link #FULL}. */
    public int claim(int size) {
        int bytes = Frame.bytes(size);
        return reserve(bytes) ? ring.payloadOffset(position + bytes) : FULL;
    }

    /** Publishes a message of the size that was claimed, and returns its position. */
    public long publish(int tag, int size) {
        return append(Frame.message(tag, size), Frame.bytes(size));
    }

    /** Publishes the first {@code size} bytes of a claim, and returns the message's position. */
    public long commit(int tag, int size, int claimedSize) {
        int claimed = Frame.bytes(claimedSize);
        int unused = claimed - Frame.bytes(size);
        if (unused == 0) {
            return publish(tag, size);
        }
        // The payload lies at the low end, so the message is the second frame. The padding reveals both at once.
        ring.putTrailerRelease(position + unused, Frame.message(tag, size));
        return append(Frame.padding(unused), claimed);
    }

    /** Publishes a claim as padding, so that the receiver clears whatever was written there. */
    public void abort(int claimedSize) {
        pad(Frame.bytes(claimedSize));
    }

    /** Whether so many bytes from {@link #position} are free and in one piece. It pads up to the wrap if need be. */
    boolean reserve(int bytes) {
        return position + bytes <= limit || makeRoom(bytes);
    }

    void pad(int bytes) {
        append(Frame.padding(bytes), bytes);
    }

    long append(long trailer, int bytes) {
        long end = position + bytes;
        ring.putTrailerRelease(position, trailer); // [frame] release
        position = end;
        state.putPositionRelease(end); // [position] release
        VarHandle.storeStoreFence(); // the next payload follows, so a death leaves at most one frame unfinished
        if (Ring.needsPrefetch(bytes) && end + bytes <= limit) {
            ring.prefetchForWriting(end, bytes); // for the next frame, so that no message waits for it
        }
        return end;
    }

    private boolean makeRoom(int bytes) {
        long freed = state.freedAcquire(); // [freed] acquire
        if (!ring.isWithinLap(position, freed)) {
            state.takeOutOfService();
            return false;
        }
        long wrap = ring.nextWrap(position);
        long start = position + bytes > wrap ? wrap : position;
        if (start + bytes > ring.limit(freed)) {
            return false;
        }
        if (start != position) {
            pad((int) (start - position));
        }
        limit = Math.min(ring.limit(freed), ring.nextWrap(start));
        return true;
    }
}
