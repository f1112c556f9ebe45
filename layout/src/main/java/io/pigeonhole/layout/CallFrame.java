package io.pigeonhole.layout;

/**
 * The trailer of a {@link Cell}. It is a {@link Frame}'s, with a call's number beside the kind.
 *
 * <pre>
 *   | size word | flag word              |
 *   | 32 bits   | tag:24 kind:4 number:4 |
 * </pre>
 *
 * A call keeps its tag and its number from the request to the answer. The number tells it from the calls just before.
 */
public final class CallFrame {
    /** The caller's: a request waits, or a responder has taken it. */
    public static final int REQUEST = 1;

    /** The caller's: it has given the request up. */
    public static final int WITHDRAWN = 2;

    /** An answer: the payload is the reply. */
    public static final int REPLY = 3;

    /** An answer: the payload says in UTF-8 why the handler failed. */
    public static final int FAILED = 4;

    /** An answer with no payload: the call was taken, and no reply will come. */
    public static final int DROPPED = 5;

    private static final int KIND_SHIFT = 56;
    private static final int NUMBER_SHIFT = 60;
    private static final int NIBBLE = 15;
    private static final long KIND_BITS = (long) NIBBLE << KIND_SHIFT;
    private static final long CALL_BITS = ~KIND_BITS & (-1L << Integer.SIZE);

    private CallFrame() {}

    public static long request(int number, int tag, int size) {
        return (long) number << NUMBER_SHIFT | (long) REQUEST << KIND_SHIFT | (long) tag << Integer.SIZE | size;
    }

    public static long answer(long request, int kind, int size) {
        return (request & CALL_BITS) | (long) kind << KIND_SHIFT | size;
    }

    public static long withKind(long trailer, int kind) {
        return (trailer & ~KIND_BITS) | (long) kind << KIND_SHIFT;
    }

    public static boolean isRequest(long trailer, int maxSize) {
        return kind(trailer) == REQUEST && fits(trailer, maxSize);
    }

    /** Whether a trailer is any of the three answers to this request, and of a size that its kind may have. */
    public static boolean isAnswer(long trailer, long request, int maxSize) {
        int kind = kind(trailer);
        return ((trailer ^ request) & CALL_BITS) == 0
                && (kind == REPLY
                        ? fits(trailer, maxSize)
                        : (kind == FAILED || kind == DROPPED) && fits(trailer, ServiceGeometry.MAX_FAILURE_BYTES));
    }

    /** Whether a trailer is this request, withdrawn or not, and so has no answer. */
    public static boolean isUnanswered(long trailer, long request) {
        return trailer == request || trailer == withKind(request, WITHDRAWN);
    }

    public static int kind(long trailer) {
        return (int) (trailer >>> KIND_SHIFT) & NIBBLE;
    }

    public static int number(long trailer) {
        return (int) (trailer >>> NUMBER_SHIFT);
    }

    public static int numberAfter(long trailer) {
        return (number(trailer) + 1) & NIBBLE;
    }

    private static boolean fits(long trailer, int maxSize) {
        return Integer.toUnsignedLong(Frame.size(trailer)) <= maxSize;
    }
}
