package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;

/**
 * Bounds-checked shared memory, with the ordering in each method's name. A region keeps its mapping alive and nothing
 * unmaps by hand, so it cannot touch unmapped memory.
 *
 * <p>An acquire or a release is a fence beside a plain access to an aligned word, which a 64-bit JVM never splits. That
 * takes about half the instructions of a {@code VarHandle} view, which serves only for the atomics.
 *
 * <p>The layouts on the fast paths extend it, which spares each access one dependent load.
 */
public sealed class Region permits Ring, SlotState, Signals {
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);

    /** Declared as such so that the JIT knows its type. */
    private final MappedByteBuffer buffer;

    /** The same memory, as aligned words. */
    private final LongBuffer words;

    /** Takes over a direct buffer, whose position, limit and order nobody else will change. */
    public Region(ByteBuffer buffer) {
        this.buffer = (MappedByteBuffer) buffer.order(LITTLE_ENDIAN);
        this.words = view(0, buffer.capacity()).asLongBuffer();
    }

    Region(Region region) {
        this.buffer = region.buffer;
        this.words = region.words;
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

    /** The long at this index, which counts words. The JIT hoists the bounds check out of a loop over those. */
    final long getWord(int index) {
        return words.get(index);
    }

    final void putWord(int index, long value) {
        words.put(index, value);
    }

    final void putWordRelease(int index, long value) {
        LongBuffer to = words;
        VarHandle.releaseFence();
        to.put(index, value);
    }

    /** The index of the word at an offset. Like that of any ordered or atomic access, it must be a multiple of 8. */
    static int word(int offset) {
        return offset >>> 3;
    }

    public long getLongAcquire(int offset) {
        long value = words.get(word(offset));
        VarHandle.acquireFence();
        return value;
    }

    public void putLongRelease(int offset, long value) {
        putWordRelease(word(offset), value);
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
        buffer.put(offset, src, srcOffset, length);
    }

    public void putBytes(int offset, ByteBuffer src, int srcOffset, int length) {
        buffer.put(offset, src, srcOffset, length);
    }
}
