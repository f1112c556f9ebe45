package io.pigeonhole.layout;

/**
 * A frame: whole lines, with the payload first and the trailer last.
 *
 * <pre>
 *   | payload ......... | unused | size word | flag word  |
 *   ^ on a line                  | 32 bits   | tag:24 kind:8
 *                                ^ the trailer: the last 8 bytes of the last line, one 64-bit word
 * </pre>
 */
public final class Frame {
    public static final int LINE = 64;
    public static final int TRAILER = Long.BYTES;

    /** The largest payload of a frame of one line. */
    public static final int LINE_PAYLOAD = LINE - TRAILER;

    /** The most that a frame adds to its payload. */
    public static final int MAX_OVERHEAD = TRAILER + LINE - 1;

    public static final int MAX_TAG = (1 << 24) - 1;

    /** The kinds. A further one needs a required feature bit in the {@link Header}. */
    public static final int MESSAGE = 1;

    public static final int PADDING = 2;

    private static final int TAG_SHIFT = 32;
    private static final int KIND_SHIFT = 56;

    private Frame() {}

    /** The length of the frame that holds a payload of this size. */
    public static int bytes(int size) {
        return (size + MAX_OVERHEAD) & -LINE;
    }

    public static long message(int tag, int size) {
        return (long) MESSAGE << KIND_SHIFT | (long) tag << TAG_SHIFT | size;
    }

    public static long padding(int frameBytes) {
        return (long) PADDING << KIND_SHIFT | (frameBytes - TRAILER);
    }

    /** Whether this is the trailer of a message no larger than the limit. Short, so that even a rare call is inlined. */
    public static boolean isMessage(long trailer, int maxSize) {
        return kind(trailer) == MESSAGE && Integer.toUnsignedLong(size(trailer)) <= maxSize;
    }

    public static int kind(long trailer) {
        return (int) (trailer >>> KIND_SHIFT);
    }

    public static int tag(long trailer) {
        return (int) (trailer >>> TAG_SHIFT) & MAX_TAG;
    }

    public static int size(long trailer) {
        return (int) trailer;
    }
}
