package io.pigeonhole.layout;

import static io.pigeonhole.layout.MemoryPath.RAW;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies a payload into its frame. A few words go in straight-line code, which beats both a loop and a bulk copy.
 *
 * <p>The caller has checked the source's range, and has the frame's offset from its writer.
 */
@SuppressWarnings("ReachabilityFenceUsage") // a finally block would add only bytecodes, which count against inlining
public final class PayloadCopy {
    /** The JIT can tell that an offset so masked is not negative and cannot overflow, which halves its checks. */
    private static final int MAX_FROM = (1 << 30) - 1;

    private PayloadCopy() {}

    public static void copy(Region region, int at, byte[] src, int offset, int length) {
        if (RAW) {
            copyRaw(region, at, src, Raw.ARRAY_BASE + offset, length);
        } else if (isShort(length) && offset <= MAX_FROM) {
            copyWords(region, Region.word(at), src, offset & MAX_FROM, length);
        } else {
            region.putBytes(at, src, offset, length);
        }
    }

    public static void copy(Region region, int at, ByteBuffer src, int offset, int length) {
        if (RAW && Raw.ownsItsMemory(src)) {
            copyRaw(region, at, Raw.baseOf(src), Raw.addressOf(src) + offset, length);
            Reference.reachabilityFence(src);
        } else if (!RAW && isShort(length) && offset <= MAX_FROM) {
            copyWords(region, Region.word(at), src, offset & MAX_FROM, length);
        } else {
            region.putBytes(at, src, offset, length);
        }
    }

    /** Copies between regions, both offsets on a line. A short payload takes the rest of its line with it. */
    public static void copy(Region to, int at, Region src, int offset, int length) {
        if (length > Frame.LINE_PAYLOAD) {
            to.putBytes(at, src, offset, length);
            return;
        }
        int first = Region.word(Objects.checkIndex(at, to.capacity() - Frame.LINE_PAYLOAD));
        int from = Region.word(Objects.checkIndex(offset, src.capacity() - Frame.LINE_PAYLOAD));
        for (int i = 0; i < Frame.LINE_PAYLOAD / Long.BYTES; i++) {
            to.putWord(first + i, src.getWord(from + i));
        }
    }

    private static boolean isShort(int length) {
        return length >= Long.BYTES && length <= Frame.LINE_PAYLOAD;
    }

    private static void copyRaw(Region region, int at, @Nullable Object base, long from, int length) {
        Objects.checkIndex(at + length, region.capacity()); // two threads that misuse one sender can confuse its writer
        if (isShort(length)) {
            copyWords(region, Region.word(at), base, from, length);
        } else {
            region.putRaw(at, base, from, length);
        }
    }

    /** Copies to the word at an index: a run of words for each binary digit of the length, then odd bytes and zeros. */
    private static void copyWords(Region region, int to, @Nullable Object src, long from, int length) {
        int done = 0;
        if ((length & 32) != 0) {
            region.putWord(to, word(src, from, 0));
            region.putWord(to + 1, word(src, from, 8));
            region.putWord(to + 2, word(src, from, 16));
            region.putWord(to + 3, word(src, from, 24));
            done = 4;
        }
        if ((length & 16) != 0) {
            region.putWord(to + done, word(src, from, 8 * done));
            region.putWord(to + done + 1, word(src, from, 8 * done + 8));
            done += 2;
        }
        if ((length & 8) != 0) {
            region.putWord(to + done, word(src, from, 8 * done));
        }
        if ((length & 7) != 0) {
            int surplusBits = 64 - 8 * (length & 7); // the source may end with the payload, so its last word overlaps
            region.putWord(to + (length >>> 3), word(src, from, length - 8) >>> surplusBits);
        }
    }

    /** Eight bytes, as the little-endian number that stores them in the same order. The JIT drops the tests. */
    private static long word(@Nullable Object src, long from, int offset) {
        return RAW ? Raw.getLong(src, from + offset) : Checked.word(Objects.requireNonNull(src), (int) from + offset);
    }

    /** A class of its own, so that a JVM with raw addresses never links the handle. */
    private static final class Checked {
        private static final VarHandle ARRAY_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

        static long word(Object src, int at) {
            if (src instanceof ByteBuffer buffer) {
                long word = buffer.getLong(at);
                return buffer.order() == LITTLE_ENDIAN ? word : Long.reverseBytes(word);
            }
            return (long) ARRAY_LONG.get((byte[]) src, at);
        }
    }
}
