package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * Bounds-checked shared memory, with the ordering in each method's name. A region keeps its mapping alive and nothing
 * unmaps by hand, so it cannot touch unmapped memory.
 */
public final class Region {
    private static final VarHandle SHORT = MethodHandles.byteBufferViewVarHandle(short[].class, LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle ARRAY_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    /** Up to this many bytes, moving whole words beats setting up a bulk copy. */
    private static final int SHORT_COPY = 64;

    private final ByteBuffer buffer;

    /** Wraps a buffer whose position and limit nobody will move. Ordered access needs a direct one. */
    public Region(ByteBuffer buffer) {
        this.buffer = buffer;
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
        return (short) SHORT.get(buffer, offset);
    }

    public void putShort(int offset, short value) {
        SHORT.set(buffer, offset, value);
    }

    public int getInt(int offset) {
        return (int) INT.get(buffer, offset);
    }

    public void putInt(int offset, int value) {
        INT.set(buffer, offset, value);
    }

    public long getLong(int offset) {
        return (long) LONG.get(buffer, offset);
    }

    public void putLong(int offset, long value) {
        LONG.set(buffer, offset, value);
    }

    public long getLongAcquire(int offset) {
        return (long) LONG.getAcquire(buffer, offset);
    }

    public void putLongRelease(int offset, long value) {
        LONG.setRelease(buffer, offset, value);
    }

    public boolean compareAndSetLong(int offset, long expected, long value) {
        return LONG.compareAndSet(buffer, offset, expected, value);
    }

    public long getAndAddLong(int offset, long delta) {
        return (long) LONG.getAndAdd(buffer, offset, delta);
    }

    public long getAndBitwiseOrLong(int offset, long bits) {
        return (long) LONG.getAndBitwiseOr(buffer, offset, bits);
    }

    public long getAndBitwiseAndLong(int offset, long bits) {
        return (long) LONG.getAndBitwiseAnd(buffer, offset, bits);
    }

    public void getBytes(int offset, byte[] dst, int dstOffset, int length) {
        buffer.get(offset, dst, dstOffset, length);
    }

    public void getBytes(int offset, ByteBuffer dst, int dstOffset, int length) {
        dst.put(dstOffset, buffer, offset, length);
    }

    public void putBytes(int offset, byte[] src, int srcOffset, int length) {
        if (length < Long.BYTES || length > SHORT_COPY) {
            buffer.put(offset, src, srcOffset, length);
            return;
        }
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            putLong(offset + i, (long) ARRAY_LONG.get(src, srcOffset + i));
        }
        putLong(offset + last, (long) ARRAY_LONG.get(src, srcOffset + last));
    }

    public void putBytes(int offset, ByteBuffer src, int srcOffset, int length) {
        if (length < Long.BYTES || length > SHORT_COPY) {
            buffer.put(offset, src, srcOffset, length);
            return;
        }
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            putLong(offset + i, (long) LONG.get(src, srcOffset + i));
        }
        putLong(offset + last, (long) LONG.get(src, srcOffset + last));
    }
}
