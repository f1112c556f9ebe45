package io.pigeonhole.layout;

import static io.pigeonhole.layout.Frame.LINE;
import static io.pigeonhole.layout.Frame.TRAILER;

/**
 * A slot's memory: a ring of {@link Frame frames} that grows downward. A position counts the bytes that the slot has
 * ever carried, and names the boundary {@code position} bytes below the top, modulo the capacity.
 *
 * <pre>
 *   low address                                                           high address
 *   | free: the last word of each line is 0 | payload 2 ....... S F | payload 1  S F |
 *                                        ^  ^ position after frame 2                 ^ position 0
 *                                        the next trailer
 * </pre>
 */
public final class Ring extends Region {
    private static final int LINE_WORDS = LINE / Long.BYTES;
    private static final int MIN_PREFETCHED = 6 * LINE;
    private static final int MAX_PREFETCHED = 40 * LINE;

    private final int mask;

    /** Wraps a region whose capacity is a power of two, and at least four lines. */
    public Ring(Region region) {
        super(region, 4 * LINE);
        this.mask = region.capacity() - 1;
    }

    /** The largest payload in a ring of this capacity: small enough to fit behind any padding. */
    public static int maxMessageBytes(int capacity) {
        return capacity / 4;
    }

    public int maxMessageBytes() {
        return maxMessageBytes(capacity());
    }

    public int maxFrameBytes() {
        return Frame.bytes(maxMessageBytes());
    }

    /** The offset of the payload of the frame that ends at this position. */
    public int payloadOffset(long end) {
        return (int) -end & mask;
    }

    /** The first position above this one at which the ring wraps. No frame crosses it. */
    public long nextWrap(long position) {
        return (position | mask) + 1;
    }

    /** The furthest position at which a frame may end. One line stays free, so the next trailer is never an old one. */
    public long limit(long freed) {
        return freed + capacity() - LINE;
    }

    /** Whether {@code freed}, read from shared memory, can be right for a slot that has come to this position. */
    public boolean isWithinLap(long position, long freed) {
        return SlotState.isPosition(freed) && freed <= position && position <= limit(freed);
    }

    /** The trailer of the frame that starts at this position, or 0 if there is none yet. */
    public long trailerAcquire(long start) {
        return getWordAcquire(word(trailerOffset(start)));
    }

    public long trailer(long start) {
        return getWord(word(trailerOffset(start)));
    }

    public void putTrailerRelease(long start, long trailer) {
        putWordRelease(word(trailerOffset(start)), trailer);
    }

    /** Stores a trailer that the receiver cannot reach before a later release. */
    public void putTrailer(long start, long trailer) {
        putWord(word(trailerOffset(start)), trailer);
    }

    /** Whether a sender could have written this trailer at this position. */
    public boolean isValid(long start, long trailer) {
        int size = Frame.size(trailer);
        int largest = switch (Frame.kind(trailer)) {
            case Frame.MESSAGE -> maxMessageBytes();
            case Frame.PADDING -> maxFrameBytes() - TRAILER;
            default -> -1;
        };
        return size >= 0 && size <= largest && start + Frame.bytes(size) <= nextWrap(start);
    }

    /** Zeroes the one word in each line that could be read as a trailer. */
    public void clear(long from, long to) {
        while (from < to) {
            long stop = Math.min(to, nextWrap(from));
            int last = word(trailerOffset(from));
            for (int at = word(trailerOffset(stop - LINE)); at <= last; at += LINE_WORDS) {
                putWord(at, 0);
            }
            from = stop;
        }
    }

    /**
     * Whether to touch a frame's lines from the top down before using it. Frames descend while their payloads ascend,
     * which at these sizes misleads the hardware's prefetcher. It helps only if both sides do it.
     */
    public static boolean needsPrefetch(int frameBytes) {
        return frameBytes >= MIN_PREFETCHED && frameBytes <= MAX_PREFETCHED;
    }

    /** Stores to each line of a free frame, top down, except the trailer's, which the receiver may be polling. */
    public void prefetchForWriting(long start, int frameBytes) {
        for (int below = LINE; below < frameBytes; below += LINE) {
            putTrailer(start + below, 0);
        }
    }

    /** Loads from each line below the trailer's, top down. Keep the result, or the JIT will drop the loads. */
    public long prefetchForReading(long start, int frameBytes) {
        long sum = 0;
        for (int below = LINE; below < frameBytes; below += LINE) {
            sum += trailer(start + below);
        }
        return sum;
    }

    private int trailerOffset(long start) {
        return (-(int) start - TRAILER) & mask;
    }
}
