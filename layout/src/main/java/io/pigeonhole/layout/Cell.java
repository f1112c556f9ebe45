package io.pigeonhole.layout;

import static io.pigeonhole.layout.Frame.LINE;
import static io.pigeonhole.layout.Frame.TRAILER;

/**
 * A caller's memory. It holds one frame, which ends where the cell does: first the request, and then its answer. So
 * the {@linkplain CallFrame trailer} never moves, and no payload can be taken for one.
 *
 * <pre>
 *   low address                                  high address
 *   | unused              | payload ........... | S F |
 *                         ^ on a line
 * </pre>
 */
public final class Cell extends Region {
    private static final int MAX_WATCHED = 5 * LINE;

    private final int maxSize;
    private final int trailerWord;

    /** Wraps a region of whole lines, which has room for a payload of the given size. */
    public Cell(Region region, int maxMessageBytes) {
        super(region, Frame.bytes(maxMessageBytes));
        this.maxSize = maxMessageBytes;
        this.trailerWord = word(region.capacity() - TRAILER);
    }

    public int maxMessageBytes() {
        return maxSize;
    }

    /** The offset of the payload of a frame of this length. */
    public int payloadOffset(int frameBytes) {
        return capacity() - frameBytes;
    }

    public long trailer() {
        return getWord(trailerWord);
    }

    public long trailerAcquire() {
        return getWordAcquire(trailerWord);
    }

    public void putTrailerRelease(long trailer) {
        putWordRelease(trailerWord, trailer);
    }

    public boolean compareAndSetTrailer(long expected, long trailer) {
        return compareAndSetLong(capacity() - TRAILER, expected, trailer);
    }

    /**
     * Loads from each line below the trailer's, if a frame of this length has only a few, so that they cross together
     * and not in series. Keep the result, or the JIT will drop the loads.
     */
    public long watch(int frameBytes) {
        long sum = 0;
        if (frameBytes <= MAX_WATCHED) {
            for (int below = LINE; below < frameBytes; below += LINE) {
                sum += getWord(trailerWord - word(below));
            }
        }
        return sum;
    }
}
