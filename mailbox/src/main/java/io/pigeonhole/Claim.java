package io.pigeonhole;

import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Room in a slot to write one message in place. The receiver sees nothing until {@link #commit}, and {@link #close}
 * aborts a claim that was not committed. Offsets count from the start of the payload, numbers are little-endian, and
 * bytes that you do not write hold whatever was there.
 *
 * <pre>{@code
 * try (Claim claim = sender.tryClaim(ORDER, 16)) {
 *     if (claim != null) {
 *         claim.putLong(0, id).putLong(8, price).commit(16);
 *     }
 * }
 * }</pre>
 */
public final class Claim implements AutoCloseable {
    /** What a claim was taken from: a sender or a batch. */
    interface Owner {
        long commit(int tag, int length, int claimedLength);

        void abort(int claimedLength);
    }

    private static final int ENDED = -1;

    private final Owner owner;
    private final Region memory;
    private final ByteBuffer slotBuffer;
    private int tag;
    private int start;
    private int capacity = ENDED;

    Claim(Owner owner, Region memory) {
        this.owner = owner;
        this.memory = memory;
        this.slotBuffer = memory.view(0, memory.capacity());
    }

    Claim open(int tag, int start, int capacity) {
        this.tag = tag;
        this.start = start;
        this.capacity = capacity;
        return this;
    }

    boolean isOpen() {
        return capacity != ENDED;
    }

    /** The length that was claimed. */
    public int capacity() {
        if (capacity == ENDED) {
            throw new IllegalStateException("the claim has been committed or closed; call tryClaim again");
        }
        return capacity;
    }

    public Claim putByte(int offset, byte value) {
        memory.putByte(at(offset, Byte.BYTES), value);
        return this;
    }

    public Claim putShort(int offset, short value) {
        memory.putShort(at(offset, Short.BYTES), value);
        return this;
    }

    public Claim putInt(int offset, int value) {
        memory.putInt(at(offset, Integer.BYTES), value);
        return this;
    }

    public Claim putLong(int offset, long value) {
        memory.putLong(at(offset, Long.BYTES), value);
        return this;
    }

    public Claim putFloat(int offset, float value) {
        return putInt(offset, Float.floatToRawIntBits(value));
    }

    public Claim putDouble(int offset, double value) {
        return putLong(offset, Double.doubleToRawLongBits(value));
    }

    public Claim putBytes(int offset, byte[] src, int srcOffset, int length) {
        Objects.checkFromIndexSize(srcOffset, length, src.length);
        memory.putBytes(at(offset, length), src, srcOffset, length);
        return this;
    }

    /** Copies from an absolute offset of the buffer, whose position is neither used nor moved. */
    public Claim putBytes(int offset, ByteBuffer src, int srcOffset, int length) {
        Objects.checkFromIndexSize(srcOffset, length, src.limit());
        memory.putBytes(at(offset, length), src, srcOffset, length);
        return this;
    }

    /** A new little-endian buffer over exactly the claimed bytes, in place. Do not use it after the claim ends. */
    public ByteBuffer asByteBuffer() {
        return memory.view(start, capacity());
    }

    /**
     * The whole slot, for adapters that must not allocate: the same buffer each time. The claim starts at
     * {@link #slotOffset}. Nothing stops a write outside it, which would damage other messages.
     */
    public ByteBuffer slotBuffer() {
        return slotBuffer;
    }

    /** Where the claim starts in {@link #slotBuffer}. */
    public int slotOffset() {
        return at(0, 0);
    }

    /** Sends the first {@code length} bytes, or adds them to the claim's batch, and returns the message's position. */
    public long commit(int length) {
        int claimed = capacity();
        if (length < 0 || length > claimed) {
            throw new IllegalArgumentException(
                    "the length must be from 0 to the " + claimed + " bytes that were claimed, not " + length);
        }
        capacity = ENDED;
        return owner.commit(tag, length, claimed);
    }

    /** Aborts the claim, unless it has been committed. */
    @Override
    public void close() {
        int claimed = capacity;
        if (claimed != ENDED) {
            capacity = ENDED;
            owner.abort(claimed);
        }
    }

    private int at(int offset, int length) {
        return start + Objects.checkFromIndexSize(offset, length, capacity());
    }
}
