package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Room in a slot to write one message in place. The receiver sees nothing until {@link #commit}, and {@link #close}
 * aborts a claim that was not committed. Offsets count from the start of the payload, numbers are little-endian, and
 * bytes that you do not write hold whatever was there. A claim belongs to the thread that is using its sender.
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
    private static final int ENDED = -1;

    /** Ended by an Error. It counts as open, so that a batch refuses more with no further test. */
    private static final int CUT_SHORT = -2;

    private final ClaimOwner owner;

    /** The guard that is held while the claim is open. A field, as a call to fetch it could overflow the stack. */
    private final @Nullable CloseGuard held;

    private final Region memory;
    private final ByteBuffer slotBuffer;
    private int tag;
    private int start;
    private int capacity = ENDED;

    Claim(ClaimOwner owner, Region memory) {
        this.owner = owner;
        this.held = owner.heldGuard();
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

    /**
     * Tells how much may be written.
     *
     * @return the length that was claimed
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public int capacity() {
        if (capacity < 0) {
            throw new IllegalStateException("the claim has been committed or closed; take a new one, as by tryClaim");
        }
        return capacity;
    }

    /**
     * Writes a byte.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putByte(int offset, byte value) {
        memory.putByte(at(offset, Byte.BYTES), value);
        return this;
    }

    /**
     * Writes a little-endian short.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putShort(int offset, short value) {
        memory.putShort(at(offset, Short.BYTES), value);
        return this;
    }

    /**
     * Writes a little-endian int.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putInt(int offset, int value) {
        memory.putInt(at(offset, Integer.BYTES), value);
        return this;
    }

    /**
     * Writes a little-endian long.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putLong(int offset, long value) {
        memory.putLong(at(offset, Long.BYTES), value);
        return this;
    }

    /**
     * Writes a little-endian float.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putFloat(int offset, float value) {
        return putInt(offset, Float.floatToRawIntBits(value));
    }

    /**
     * Writes a little-endian double.
     *
     * @param offset where to write, from the start of the payload
     * @param value what to write
     * @return this claim
     * @throws IndexOutOfBoundsException if the value does not lie within the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putDouble(int offset, double value) {
        return putLong(offset, Double.doubleToRawLongBits(value));
    }

    /**
     * Copies from an array.
     *
     * @param offset where to write, from the start of the payload
     * @param src holds the bytes
     * @param srcOffset where they start in {@code src}
     * @param length how many to copy
     * @return this claim
     * @throws IndexOutOfBoundsException if the range is not within both {@code src} and the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putBytes(int offset, byte[] src, int srcOffset, int length) {
        Objects.checkFromIndexSize(srcOffset, length, src.length);
        memory.putBytes(at(offset, length), src, srcOffset, length);
        return this;
    }

    /**
     * Copies from a buffer.
     *
     * @param offset where to write, from the start of the payload
     * @param src holds the bytes; its position is neither used nor moved
     * @param srcOffset where they start in {@code src}
     * @param length how many to copy
     * @return this claim
     * @throws IndexOutOfBoundsException if the range is not within both {@code src} and the claim
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Claim putBytes(int offset, ByteBuffer src, int srcOffset, int length) {
        Objects.checkFromIndexSize(srcOffset, length, src.limit());
        memory.putBytes(at(offset, length), src, srcOffset, length);
        return this;
    }

    /**
     * Views the claimed bytes in place. Do not use the view after the claim ends.
     *
     * @return a new little-endian buffer over exactly those bytes
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public ByteBuffer asByteBuffer() {
        return memory.view(start, capacity());
    }

    /**
     * Views the whole slot, for adapters that must not allocate. The claim starts at {@link #slotOffset}. Nothing stops
     * a write outside it, which would damage other messages.
     *
     * @return the same buffer each time
     */
    public ByteBuffer slotBuffer() {
        return slotBuffer;
    }

    /**
     * Finds the claim in {@link #slotBuffer}.
     *
     * @return the index of its first byte
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public int slotOffset() {
        return at(0, 0);
    }

    /**
     * Sends the start of the claim, or adds it to the claim's batch, and ends the claim.
     *
     * @param length how many bytes to send, from 0 to {@link #capacity}
     * @return the message's position
     * @throws IllegalArgumentException if the length is out of range; the claim stays open
     * @throws IllegalStateException if the claim has been committed or closed
     * @throws MailboxException if the claim's holder has lost its lock or its files meanwhile; nothing was sent
     */
    public long commit(int length) {
        int claimed = capacity();
        if (length < 0 || length > claimed) {
            throw new IllegalArgumentException("the length must be from 0 to the " + claimed
                    + " bytes that were claimed, not " + length + limit());
        }
        capacity = ENDED;
        try {
            return owner.commit(tag, length, claimed);
        } catch (Error e) {
            if (held != null) {
                capacity = CUT_SHORT;
                held.abandoned = held.busy;
            }
            throw e;
        }
    }

    /** Aborts the claim, unless it has been committed. */
    @Override
    public void close() {
        int claimed = capacity;
        if (claimed >= 0) {
            capacity = ENDED;
            try {
                owner.abort(claimed);
            } catch (Error e) {
                if (held != null) {
                    capacity = CUT_SHORT;
                    held.abandoned = held.busy;
                }
                throw e;
            }
        }
    }

    void putArray(int offset, Object src, long position, int length) {
        ArrayCopy.put(memory, at(offset, length), src, position, length);
    }

    private int at(int offset, int length) {
        if (offset < 0 || length < 0 || offset > capacity - length) {
            throw outOfBounds(offset, length);
        }
        return start + offset;
    }

    private IndexOutOfBoundsException outOfBounds(int offset, int length) {
        return new IndexOutOfBoundsException(
                length + " bytes at offset " + offset + " lie outside a claim of " + capacity() + " bytes" + limit());
    }

    private String limit() {
        String limit = owner.limit();
        return limit.isEmpty() ? "" : ": " + limit;
    }
}
