package io.pigeonhole.layout;

import static io.pigeonhole.layout.MemoryPath.RAW;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.MappedByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Bounds-checked shared memory, with the ordering in each method's name. A region keeps its mapping alive and nothing
 * unmaps by hand, so it cannot touch unmapped memory.
 *
 * <p>The commonest accesses go by raw address if the {@link MemoryPath} allows, and the rest through the buffer. Every
 * public method checks its bounds on both paths. The word accessors do not: they serve the layouts, whose offsets are
 * constants or masked.
 *
 * <p>An acquire or a release is a fence beside a plain access to an aligned word, which a 64-bit JVM never splits. That
 * takes about half the instructions of a {@code VarHandle} view, which serves only for the atomics.
 *
 * <p>The layouts on the fast paths extend it, which spares each access one dependent load.
 */
@SuppressWarnings("ReachabilityFenceUsage") // a finally block would add only bytecodes, which count against inlining
public sealed class Region
        permits Cell, CellState, Mark, Ring, SubscriberState, SubscriberTable, Signals, SlotState, TopicSignals {
    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, LITTLE_ENDIAN);

    /** Declared as such so that the JIT knows its type. */
    private final MappedByteBuffer buffer;

    /** The same memory, as aligned words. */
    private final LongBuffer words;

    private final long address;
    private final int capacity;
    private CheckedArrays.@Nullable Views typedViews;

    /** Takes over a direct, writable buffer, whose position, limit and order nobody else will change. */
    public Region(ByteBuffer buffer) {
        this(buffer, false);
    }

    private Region(ByteBuffer buffer, boolean forReading) {
        if ((buffer.isReadOnly() && !forReading) || (RAW && !Raw.ownsItsMemory(buffer))) {
            throw new IllegalArgumentException("a region needs writable memory that lasts as long as its buffer");
        }
        this.buffer = (MappedByteBuffer) buffer.order(LITTLE_ENDIAN);
        this.capacity = buffer.capacity();
        this.words = view(0, capacity).asLongBuffer();
        this.address = RAW ? Raw.addressOf(buffer) : 0;
    }

    /** Views a region as a layout that needs so many bytes. */
    Region(Region region, int bytes) {
        Objects.checkFromIndexSize(0, bytes, region.capacity);
        this.buffer = region.buffer;
        this.capacity = region.capacity;
        this.words = region.words;
        this.address = region.address;
    }

    /** Private memory for one payload, aligned to a cache line. */
    public static Region forPayload(int maxBytes) {
        return new Region(
                ByteBuffer.allocateDirect(Frame.bytes(maxBytes) + Frame.LINE).alignedSlice(Frame.LINE));
    }

    /**
     * Takes over a direct buffer that may be read-only. It is for onlookers, who store nothing and hand out only copies:
     * a raw store to a read-only mapping would kill the JVM.
     */
    public static Region forReading(ByteBuffer buffer) {
        return new Region(buffer, true);
    }

    public int capacity() {
        return capacity;
    }

    public Region slice(int offset, int length) {
        return forReading(buffer.slice(offset, length));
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
        int value = RAW ? Raw.getInt(addressOf(offset, Integer.BYTES)) : buffer.getInt(offset);
        Reference.reachabilityFence(this);
        return value;
    }

    public void putInt(int offset, int value) {
        if (RAW) {
            Raw.putInt(addressOf(offset, Integer.BYTES), value);
            Reference.reachabilityFence(this);
        } else {
            buffer.putInt(offset, value);
        }
    }

    public long getLong(int offset) {
        long value = RAW ? Raw.getLong(null, addressOf(offset, Long.BYTES)) : buffer.getLong(offset);
        Reference.reachabilityFence(this);
        return value;
    }

    public void putLong(int offset, long value) {
        if (RAW) {
            Raw.putLong(addressOf(offset, Long.BYTES), value);
            Reference.reachabilityFence(this);
        } else {
            buffer.putLong(offset, value);
        }
    }

    private long addressOf(int offset, int bytes) {
        return address + Objects.checkIndex(offset, capacity - bytes + 1);
    }

    /** The long at this index, which counts words. The JIT hoists a buffer's bounds check out of a loop over those. */
    final long getWord(int index) {
        long value = RAW ? Raw.getLong(null, address + ((long) index << 3)) : words.get(index);
        Reference.reachabilityFence(this);
        return value;
    }

    final long getWordAcquire(int index) {
        long value = getWord(index);
        VarHandle.acquireFence();
        return value;
    }

    final void putWord(int index, long value) {
        if (RAW) {
            Raw.putLong(address + ((long) index << 3), value);
            Reference.reachabilityFence(this);
        } else {
            words.put(index, value);
        }
    }

    final void putWordRelease(int index, long value) {
        long at = address + ((long) index << 3); // what is loaded after a fence is loaded anew
        LongBuffer to = words;
        VarHandle.releaseFence();
        if (RAW) {
            Raw.putLong(at, value);
            Reference.reachabilityFence(this);
        } else {
            to.put(index, value);
        }
    }

    /** Copies from a raw source, with no check of either range. */
    final void putRaw(int offset, @Nullable Object base, long from, int length) {
        Raw.copy(base, from, null, address + offset, length);
        Reference.reachabilityFence(this);
    }

    /** Copies into an array, with no check of either range. */
    final void getRaw(int offset, Object base, long to, int length) {
        Raw.copy(null, address + offset, base, to, length);
        Reference.reachabilityFence(this);
    }

    /** Made on first use. Threads may race to make them, as they are immutable. */
    final CheckedArrays.Views typedViews() {
        CheckedArrays.Views views = typedViews;
        if (views == null) {
            views = new CheckedArrays.Views(view(0, capacity));
            typedViews = views;
        }
        return views;
    }

    /** Copies from another region. */
    final void putBytes(int offset, Region src, int srcOffset, int length) {
        if (RAW) {
            Objects.checkFromIndexSize(offset, length, capacity);
            putRaw(offset, null, src.address + Objects.checkFromIndexSize(srcOffset, length, src.capacity), length);
            Reference.reachabilityFence(src);
        } else {
            buffer.put(offset, src.buffer, srcOffset, length);
        }
    }

    /** The index of the word at an offset. Like that of any ordered or atomic access, it must be a multiple of 8. */
    static int word(int offset) {
        return offset >>> 3;
    }

    /** Adds to a count that has one writer, and so needs no atomic instruction. */
    final void addToWord(int word, long delta) {
        putWord(word, getWord(word) + delta);
    }

    public long getLongAcquire(int offset) {
        return getWordAcquire(checkedWord(offset));
    }

    public void putLongRelease(int offset, long value) {
        putWordRelease(checkedWord(offset), value);
    }

    private int checkedWord(int offset) {
        return Objects.checkIndex(word(offset), word(capacity));
    }

    public boolean compareAndSetLong(int offset, long expected, long value) {
        return LONG.compareAndSet((ByteBuffer) buffer, offset, expected, value);
    }

    public long getAndAddLong(int offset, long delta) {
        return (long) LONG.getAndAdd((ByteBuffer) buffer, offset, delta);
    }

    public long getAndSetLong(int offset, long value) {
        return (long) LONG.getAndSet((ByteBuffer) buffer, offset, value);
    }

    /** For atomics on narrower numbers, whose handles would slow every start if they were linked here. */
    final ByteBuffer buffer() {
        return buffer;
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
