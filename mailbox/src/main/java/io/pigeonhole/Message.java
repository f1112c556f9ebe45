package io.pigeonhole;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * A message, in place in its sender's slot. It and its views are valid only during {@link MessageHandler#onMessage}:
 * copy what you want to keep. Offsets count from the start of the payload, and numbers are little-endian.
 */
public final class Message {
    private static final int ENDED = -1;

    private final SlotReader reader;
    private final Region memory;
    private final ByteBuffer slotBuffer;
    private final SlotState state;
    private final SenderLog senderLog;
    private SenderRecord sender;
    private int start;
    private int length = ENDED;
    private boolean deferred;

    Message(SlotReader reader, Region memory, SlotState state, SenderLog senderLog) {
        this.reader = reader;
        this.memory = memory;
        this.slotBuffer = memory.view(0, memory.capacity()).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
        this.state = state;
        this.senderLog = senderLog;
        this.sender = senderLog.current();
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

    /** The length of the payload in bytes. */
    public int length() {
        checkValid();
        return length;
    }

    /** The tag that the sender gave. */
    public int tag() {
        checkValid();
        return reader.tag();
    }

    /** The number of the sender's slot. With {@link #position} it identifies the message within one {@link Mailbox#id}. */
    public int slot() {
        checkValid();
        return reader.slot();
    }

    /** What the sender's {@code send} returned. */
    public long position() {
        checkValid();
        return reader.messagePosition();
    }

    /** The sender's name, which is empty for an unnamed one. */
    public String senderName() {
        checkValid();
        if (sender.epoch() != state.epoch()) {
            sender = senderLog.current(); // a slot with an unhandled message keeps its name
        }
        return sender.name();
    }

    /**
     * Whether a handler may have seen this message before: one that threw, or one in an earlier receiver that died or
     * closed before the message counted as handled. If false, none has, apart from those that deferred it.
     */
    public boolean mayBeRepeat() {
        checkValid();
        return reader.isRepeat();
    }

    /** Leaves this message for a later poll. Its sender's later messages wait behind it, and other senders' do not. */
    public void defer() {
        checkValid();
        deferred = true;
    }

    public byte getByte(int offset) {
        return memory.getByte(at(offset, Byte.BYTES));
    }

    public short getShort(int offset) {
        return memory.getShort(at(offset, Short.BYTES));
    }

    public int getInt(int offset) {
        return memory.getInt(at(offset, Integer.BYTES));
    }

    public long getLong(int offset) {
        return memory.getLong(at(offset, Long.BYTES));
    }

    public float getFloat(int offset) {
        return Float.intBitsToFloat(getInt(offset));
    }

    public double getDouble(int offset) {
        return Double.longBitsToDouble(getLong(offset));
    }

    public void getBytes(int offset, byte[] dst, int dstOffset, int length) {
        memory.getBytes(at(offset, length), dst, dstOffset, length);
    }

    /** Copies to an absolute offset of the buffer, whose position is neither used nor moved. */
    public void getBytes(int offset, ByteBuffer dst, int dstOffset, int length) {
        memory.getBytes(at(offset, length), dst, dstOffset, length);
    }

    /** A copy of the payload. */
    public byte[] toByteArray() {
        byte[] copy = new byte[length()];
        getBytes(0, copy, 0, copy.length);
        return copy;
    }

    /** A new read-only, little-endian buffer over exactly the payload, in place. */
    public ByteBuffer asByteBuffer() {
        return memory.view(start, length()).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * The whole slot, read-only, for adapters that must not allocate: the same buffer for each message of a slot. The
     * payload starts at {@link #slotOffset}.
     */
    public ByteBuffer slotBuffer() {
        return slotBuffer;
    }

    /** Where the payload starts in {@link #slotBuffer}. */
    public int slotOffset() {
        checkValid();
        return start;
    }

    private int at(int offset, int bytes) {
        if (offset < 0 || bytes < 0 || offset > length - bytes) {
            Objects.checkFromIndexSize(offset, bytes, length());
        }
        return start + offset;
    }

    private void checkValid() {
        if (length == ENDED) {
            throw new IllegalStateException("a message is valid only inside its handler; keep a copy by toByteArray()");
        }
    }
}
