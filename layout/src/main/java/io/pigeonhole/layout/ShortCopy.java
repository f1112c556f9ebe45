package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * Copies a few words in straight-line code, which beats both a loop and a bulk copy. The source is a {@code byte[]} or a
 * {@code ByteBuffer}; the JIT drops the test for which.
 */
public final class ShortCopy {
    private static final VarHandle ARRAY_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    /** The JIT can tell that an offset so masked is not negative and cannot overflow, which halves its checks. */
    private static final int MAX_FROM = (1 << 30) - 1;

    private ShortCopy() {}

    /** Whether this range can be copied so: it has at least a word, and no more than a line's payload. */
    public static boolean suits(int from, int length) {
        return length >= Long.BYTES && length <= Frame.LINE_PAYLOAD && (from & ~MAX_FROM) == 0;
    }

    /** Copies to the word at an index: a run of words for each binary digit of the length, then odd bytes and zeros. */
    static void copy(Region dst, int to, Object src, int srcOffset, int length) {
        int from = srcOffset & MAX_FROM;
        int done = 0;
        if ((length & 32) != 0) {
            dst.putWord(to, word(src, from));
            dst.putWord(to + 1, word(src, from + 8));
            dst.putWord(to + 2, word(src, from + 16));
            dst.putWord(to + 3, word(src, from + 24));
            done = 4;
        }
        if ((length & 16) != 0) {
            dst.putWord(to + done, word(src, from + 8 * done));
            dst.putWord(to + done + 1, word(src, from + 8 * done + 8));
            done += 2;
        }
        if ((length & 8) != 0) {
            dst.putWord(to + done, word(src, from + 8 * done));
        }
        if ((length & 7) != 0) {
            int surplusBits = 64 - 8 * (length & 7); // the source may end with the payload, so its last word overlaps
            dst.putWord(to + (length >>> 3), word(src, from + length - 8) >>> surplusBits);
        }
    }

    /** Eight bytes, as the little-endian number that stores them in the same order. */
    private static long word(Object src, int at) {
        if (src instanceof ByteBuffer buffer) {
            long word = buffer.getLong(at);
            return buffer.order() == LITTLE_ENDIAN ? word : Long.reverseBytes(word);
        }
        return (long) ARRAY_LONG.get((byte[]) src, at);
    }
}
