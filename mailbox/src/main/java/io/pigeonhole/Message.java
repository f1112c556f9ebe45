package io.pigeonhole;

import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.protocol.MessageFacts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message, in place in its sender's slot. It and its views are valid only during {@link MessageHandler#onMessage},
 * on its thread: copy what you want to keep. Offsets count from the start of the payload, and numbers are
 * little-endian.
 */
public final class Message {
    private static final int ENDED = -1;

    private final MessageFacts facts;
    private final Region memory;
    private final ByteBuffer slotBuffer;
    private final @Nullable SenderLog senderLog;
    private final String lifetime;
    private final @Nullable String deferRefusal;
    private long senderEpoch;
    String senderName = "";
    private int start;
    private int length = ENDED;
    private boolean deferred;

    /** Takes the sender's name from the log, if there is one. The two texts are those of errors. */
    Message(
            MessageFacts facts,
            Region memory,
            @Nullable SenderLog senderLog,
            String lifetime,
            @Nullable String deferRefusal) {
        this.facts = facts;
        this.memory = memory;
        this.slotBuffer = memory.view(0, memory.capacity()).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
        this.senderLog = senderLog;
        this.lifetime = lifetime;
        this.deferRefusal = deferRefusal;
        readName();
    }

    /** Shows the reader's current message. */
    void open(int start, int length) {
        this.start = start;
        this.length = length;
    }

    /** Ends the handler's view, and returns false if it deferred the message. */
    boolean close() {
        length = ENDED;
        if (deferred) {
            deferred = false;
            return false;
        }
        return true;
    }

    /**
     * Measures the payload.
     *
     * @return its length in bytes
     * @throws IllegalStateException if the handler has returned
     */
    public int length() {
        checkValid();
        return length;
    }

    /**
     * Reads the tag.
     *
     * @return what the sender gave, from 0 to {@link Sender#MAX_TAG}
     * @throws IllegalStateException if the handler has returned
     */
    public int tag() {
        checkValid();
        return facts.tag();
    }

    /**
     * Tells where the message lies. With {@link #position} that identifies it within one {@link Mailbox#id}.
     *
     * @return the number of the sender's slot
     * @throws IllegalStateException if the handler has returned
     */
    public int slot() {
        checkValid();
        return facts.slot();
    }

    /**
     * Tells the message's place in its slot.
     *
     * @return what the sender's {@code send} returned
     * @throws IllegalStateException if the handler has returned
     */
    public long position() {
        checkValid();
        return facts.messagePosition();
    }

    /**
     * Tells who sent the message.
     *
     * @return the sender's name, which is empty for an unnamed one
     * @throws IllegalStateException if the handler has returned
     */
    public String senderName() {
        checkValid();
        readName();
        return senderName;
    }

    /**
     * Tells whether a handler may have seen this message before: one that threw, or one in an earlier receiver that
     * died or closed before the message counted as handled.
     *
     * @return false if none has, apart from those that deferred it
     * @throws IllegalStateException if the handler has returned
     */
    public boolean mayBeRepeat() {
        checkValid();
        return facts.isRepeat();
    }

    /**
     * Leaves this message for a later poll. Its sender's later messages wait behind it, and other senders' do not.
     *
     * @throws IllegalStateException if the handler has returned, or the message is of a kind that cannot wait, such as
     *     a reply
     */
    public void defer() {
        checkValid();
        if (deferRefusal != null) {
            throw new IllegalStateException(deferRefusal);
        }
        deferred = true;
    }

    /**
     * Reads a byte.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public byte getByte(int offset) {
        return memory.getByte(at(offset, Byte.BYTES));
    }

    /**
     * Reads a little-endian short.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public short getShort(int offset) {
        return memory.getShort(at(offset, Short.BYTES));
    }

    /**
     * Reads a little-endian int.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public int getInt(int offset) {
        return memory.getInt(at(offset, Integer.BYTES));
    }

    /**
     * Reads a little-endian long.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public long getLong(int offset) {
        return memory.getLong(at(offset, Long.BYTES));
    }

    /**
     * Reads a little-endian float.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public float getFloat(int offset) {
        return Float.intBitsToFloat(getInt(offset));
    }

    /**
     * Reads a little-endian double.
     *
     * @param offset where to read, from the start of the payload
     * @return the value
     * @throws IndexOutOfBoundsException if the value does not lie within the payload
     * @throws IllegalStateException if the handler has returned
     */
    public double getDouble(int offset) {
        return Double.longBitsToDouble(getLong(offset));
    }

    /**
     * Copies to an array.
     *
     * @param offset where to read, from the start of the payload
     * @param dst takes the bytes
     * @param dstOffset where they go in {@code dst}
     * @param length how many to copy
     * @throws IndexOutOfBoundsException if the range is not within both the payload and {@code dst}
     * @throws IllegalStateException if the handler has returned
     */
    public void getBytes(int offset, byte[] dst, int dstOffset, int length) {
        memory.getBytes(at(offset, length), dst, dstOffset, length);
    }

    /**
     * Copies to a buffer.
     *
     * @param offset where to read, from the start of the payload
     * @param dst takes the bytes; its position is neither used nor moved
     * @param dstOffset where they go in {@code dst}
     * @param length how many to copy
     * @throws IndexOutOfBoundsException if the range is not within both the payload and {@code dst}
     * @throws IllegalStateException if the handler has returned
     */
    public void getBytes(int offset, ByteBuffer dst, int dstOffset, int length) {
        memory.getBytes(at(offset, length), dst, dstOffset, length);
    }

    void getArray(int offset, Object dst, long position, int length) {
        ArrayCopy.get(memory, at(offset, length), dst, position, length);
    }

    /**
     * Copies the payload.
     *
     * @return a new array, which outlasts the handler
     * @throws IllegalStateException if the handler has returned
     */
    public byte[] toByteArray() {
        byte[] copy = new byte[length()];
        getBytes(0, copy, 0, copy.length);
        return copy;
    }

    /**
     * Views the payload in place, until the handler returns.
     *
     * @return a new read-only, little-endian buffer over exactly the payload
     * @throws IllegalStateException if the handler has returned
     */
    public ByteBuffer asByteBuffer() {
        return memory.view(start, length()).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Views the whole slot, for adapters that must not allocate. The payload starts at {@link #slotOffset}.
     *
     * @return the same read-only buffer for each message of a slot
     */
    public ByteBuffer slotBuffer() {
        return slotBuffer;
    }

    /**
     * Finds the payload in {@link #slotBuffer}.
     *
     * @return the index of its first byte
     * @throws IllegalStateException if the handler has returned
     */
    public int slotOffset() {
        checkValid();
        return start;
    }

    /** A slot with an unhandled message keeps its name, so the latest sender's name is this message's. */
    private void readName() {
        if (senderLog != null && senderEpoch != senderLog.epoch()) {
            SenderRecord sender = senderLog.current();
            senderName = sender.name();
            senderEpoch = sender.epoch();
        }
    }

    private int at(int offset, int bytes) {
        if (offset < 0 || bytes < 0 || offset > length - bytes) {
            Objects.checkFromIndexSize(offset, bytes, length());
        }
        return start + offset;
    }

    private void checkValid() {
        if (length == ENDED) {
            throw new IllegalStateException(lifetime + "; keep a copy by toByteArray()");
        }
    }
}
