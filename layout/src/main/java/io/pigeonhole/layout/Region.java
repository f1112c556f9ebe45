package io.pigeonhole.layout;

import static java.lang.Long.reverseBytes;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;

/**
 * Bounds-checked shared memory, with the ordering in each method's name. A region keeps its mapping alive and nothing
 * unmaps by hand, so it cannot touch unmapped memory.
 *
 * <p>The layouts on the fast paths extend it, which spares each access one dependent load.
 */
public sealed class Region permits Ring, SlotState, Signals {
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle ARRAY_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private static final int TWO_WORDS = 2 * Long.BYTES;
    private static final int FOUR_WORDS = 4 * Long.BYTES;

    /** Plain accesses go through the buffer, whose type the JIT then knows. A VarHandle would bar it from sharing loads. */
    private final MappedByteBuffer buffer;

    /** Takes over a direct buffer, whose position, limit and order nobody else will change. */
    public Region(ByteBuffer buffer) {
        this.buffer = (MappedByteBuffer) buffer.order(LITTLE_ENDIAN);
    }

    Region(Region region) {
        this.buffer = region.buffer;
    }

    public int capacity() {
        return buffer.capacity();
    }

    public Region slice(int offset, int length) {
        return new Region(buffer.slice(offset, length));
    }

    /** A new little-endian buffer over a part of this region. */
    public ByteBuffer view(int offset, int length) {
        return buffer.slice(offset, length).order(LITTLE_ENDIAN);
    }

    public byte getByte(int offset) {
        return buffer.get(offset);
    }

    public void putByte(int offset, byte value) {
        buffer.put(offset, value);
    }

    public short getShort(int offset) {
        return buffer.getShort(offset);
    }

    public void putShort(int offset, short value) {
        buffer.putShort(offset, value);
    }

    public int getInt(int offset) {
        return buffer.getInt(offset);
    }

    public void putInt(int offset, int value) {
        buffer.putInt(offset, value);
    }

    public long getLong(int offset) {
        return buffer.getLong(offset);
    }

    public void putLong(int offset, long value) {
        buffer.putLong(offset, value);
    }

    public long getLongAcquire(int offset) {
        return (long) LONG.getAcquire((ByteBuffer) buffer, offset);
    }

    public void putLongRelease(int offset, long value) {
        LONG.setRelease((ByteBuffer) buffer, offset, value);
    }

    public boolean compareAndSetLong(int offset, long expected, long value) {
        return LONG.compareAndSet((ByteBuffer) buffer, offset, expected, value);
    }

    public long getAndAddLong(int offset, long delta) {
        return (long) LONG.getAndAdd((ByteBuffer) buffer, offset, delta);
    }

    public long getAndBitwiseOrLong(int offset, long bits) {
        return (long) LONG.getAndBitwiseOr((ByteBuffer) buffer, offset, bits);
    }

    public long getAndBitwiseAndLong(int offset, long bits) {
        return (long) LONG.getAndBitwiseAnd((ByteBuffer) buffer, offset, bits);
    }

    public void getBytes(int offset, byte[] dst, int dstOffset, int length) {
        buffer.get(offset, dst, dstOffset, length);
    }

    public void getBytes(int offset, ByteBuffer dst, int dstOffset, int length) {
        dst.put(dstOffset, buffer, offset, length);
    }

    public void putBytes(int offset, byte[] src, int srcOffset, int length) {
        if (length < Long.BYTES || length > 2 * FOUR_WORDS) {
            buffer.put(offset, src, srcOffset, length);
        } else if (length < TWO_WORDS) {
            putLong(offset, word(src, srcOffset));
            putLong(offset + length - Long.BYTES, word(src, srcOffset + length - Long.BYTES));
        } else if (length <= FOUR_WORDS) {
            copyWords(offset, src, srcOffset, length);
        } else {
            copyWords(offset, src, srcOffset, FOUR_WORDS);
            copyWords(offset + length - FOUR_WORDS, src, srcOffset + length - FOUR_WORDS, FOUR_WORDS);
        }
    }

    public void putBytes(int offset, ByteBuffer src, int srcOffset, int length) {
        if (length < Long.BYTES || length > 2 * FOUR_WORDS) {
            buffer.put(offset, src, srcOffset, length);
        } else if (length < TWO_WORDS) {
            putLong(offset, word(src, srcOffset));
            putLong(offset + length - Long.BYTES, word(src, srcOffset + length - Long.BYTES));
        } else if (length <= FOUR_WORDS) {
            copyWords(offset, src, srcOffset, length);
        } else {
            copyWords(offset, src, srcOffset, FOUR_WORDS);
            copyWords(offset + length - FOUR_WORDS, src, srcOffset + length - FOUR_WORDS, FOUR_WORDS);
        }
    }

    /** Copies 16 to 32 bytes as two words from each end. That beats both a loop and a bulk copy. */
    private void copyWords(int offset, byte[] src, int from, int length) {
        int tail = from + length - TWO_WORDS;
        putWords(
                offset,
                length,
                word(src, from),
                word(src, from + Long.BYTES),
                word(src, tail),
                word(src, tail + Long.BYTES));
    }

    private void copyWords(int offset, ByteBuffer src, int from, int length) {
        int tail = from + length - TWO_WORDS;
        long a = src.getLong(from);
        long b = src.getLong(from + Long.BYTES);
        long c = src.getLong(tail);
        long d = src.getLong(tail + Long.BYTES);
        if (src.order() == LITTLE_ENDIAN) {
            putWords(offset, length, a, b, c, d);
        } else {
            putWords(offset, length, reverseBytes(a), reverseBytes(b), reverseBytes(c), reverseBytes(d));
        }
    }

    private void putWords(int offset, int length, long a, long b, long c, long d) {
        MappedByteBuffer to = buffer;
        int tail = offset + length - TWO_WORDS;
        to.putLong(offset, a);
        to.putLong(offset + Long.BYTES, b);
        to.putLong(tail, c);
        to.putLong(tail + Long.BYTES, d);
    }

    private static long word(byte[] src, int at) {
        return (long) ARRAY_LONG.get(src, at);
    }

    private static long word(ByteBuffer src, int at) {
        return (long) LONG.get(src, at);
    }
}
