package io.pigeonhole.layout;

import java.lang.invoke.VarHandle;

/**
 * A frame boundary in a topic's ring, with the number of messages before it. The publisher moves it, and only forward.
 * It fills the spare count and then switches to it, so neither a death nor a race pairs a position with a wrong count.
 *
 * <pre>
 *    0  position   plus 1 if the second count is the one that belongs to it
 *    8  count      the first
 *   16  count      the second
 * </pre>
 */
public final class Mark extends Region {
    public static final int BYTES = 3 * Long.BYTES;

    /** What {@link #countAt} returns if the mark has moved on. */
    public static final long MOVED = -1;

    private static final int POSITION = 0;
    private static final int COUNTS = POSITION + Long.BYTES;
    private static final long SECOND = 1;

    public Mark(Region region) {
        super(region, BYTES);
    }

    public long positionAcquire() {
        return getWordAcquire(word(POSITION)) & ~SECOND;
    }

    /** The count that belongs to a position which the mark had, or {@link #MOVED}. */
    public long countAt(long position) {
        long seen = getWordAcquire(word(POSITION)); // [mark] acquire
        long count = getWordAcquire(countWord(seen)) & Long.MAX_VALUE;
        return (getWord(word(POSITION)) & ~SECOND) == position ? count : MOVED;
    }

    /** Moves the mark, unless it is that far already. Later stores stay behind this one. */
    public void advance(long position, long count) {
        long last = getWord(word(POSITION));
        if (position > last) {
            long next = position | (~last & SECOND);
            putWord(countWord(next), count);
            putWordRelease(word(POSITION), next); // [mark] release
        }
        VarHandle.storeStoreFence(); // [lap] the publisher's fence
    }

    private static int countWord(long position) {
        return word(COUNTS) + (int) (position & SECOND);
    }
}
