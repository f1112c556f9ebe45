package io.pigeonhole.journal;

import static net.openhft.chronicle.core.UnsafeMemory.MEMORY;
import static net.openhft.chronicle.wire.BinaryWireCode.BYTES_LENGTH32;
import static net.openhft.chronicle.wire.BinaryWireCode.FIELD_NAME0;
import static net.openhft.chronicle.wire.BinaryWireCode.INT32;
import static net.openhft.chronicle.wire.BinaryWireCode.INT64;
import static net.openhft.chronicle.wire.BinaryWireCode.STRING_ANY;
import static net.openhft.chronicle.wire.BinaryWireCode.U8_ARRAY;
import static org.agrona.BitUtil.findNextPositivePowerOfTwo;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.message.MessageFeeder;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.io.IOTools;

/**
 * One message as the queue holds it, in Chronicle's self-describing binary wire. The numbers have a fixed width, so they
 * lie at fixed offsets, and the fields' names are written again only when the sender changes.
 *
 * <pre>
 *  time: int64 | slot: int32 | position: int64 | tag: int32 | sender: text | payload: bytes
 * </pre>
 */
final class Excerpt {
    /** Chronicle takes a quarter of its block of 64 MiB at most. */
    static final int MAX_PAYLOAD = 15 << 20;

    static final int MAX_SLOTS = 1024;

    private static final int TIME = valueOffset(0, "time");
    private static final int SLOT = valueOffset(TIME + Long.BYTES, "slot");
    private static final int POSITION = valueOffset(SLOT + Integer.BYTES, "position");
    private static final int TAG = valueOffset(POSITION + Long.BYTES, "tag");
    private static final int SENDER = valueOffset(TAG + Integer.BYTES, "sender");

    /** The length of the payload's field, and the code of a byte array, which that length counts. */
    private static final int PAYLOAD_PREFIX = Integer.BYTES + 1;

    /** Enough for the fields with the longest name, which Chronicle may spell in twice its 96 bytes. */
    private static final int MAX_HEADER = 272;

    private final SenderField[] senders = new SenderField[MAX_SLOTS];
    private ByteBuffer buffer = newBuffer(4096);
    private Bytes<ByteBuffer> bytes = view(buffer);
    private MessageFeeder feeder = new MessageFeeder(MAX_HEADER);
    private long payloadAddress = Jvm.address(feeder.payload());
    private String sender = "";
    private int payloadOffset;
    private int length;
    private long time;
    private int slot;
    private long position;
    private int tag;

    /** A sender's name, with its field's bytes as words. The last word runs on into the next field's name. */
    private static final class SenderField {
        final String name;
        final int payloadOffset;
        private final long[] words;

        SenderField(String name, long address, int end) {
            this.name = name;
            this.payloadOffset = valueOffset(end, "payload") + PAYLOAD_PREFIX;
            this.words = new long[(end - SENDER + Long.BYTES - 1) / Long.BYTES];
            Arrays.setAll(words, i -> MEMORY.readLong(address + SENDER + (long) i * Long.BYTES));
        }

        boolean isIn(long address, long size) {
            boolean same = payloadOffset <= size;
            for (int i = 0; same && i < words.length; i++) {
                same = words[i] == MEMORY.readLong(address + SENDER + (long) i * Long.BYTES);
            }
            return same;
        }
    }

    Excerpt() {
        writeFields();
    }

    /** Lays a message out, and returns the bytes to append. */
    BytesStore<?, ?> encode(Message message, long time) {
        length = message.length();
        String name = message.senderName();
        if (grow(MAX_HEADER + length) || !name.equals(sender)) {
            sender = name;
            writeFields();
        }
        buffer.putLong(TIME, time)
                .putInt(SLOT, message.slot())
                .putLong(POSITION, message.position())
                .putInt(TAG, message.tag())
                .putInt(payloadOffset - PAYLOAD_PREFIX, length + 1);
        message.getBytes(0, buffer, payloadOffset, length);
        return bytes.readPositionRemaining(0, payloadOffset + length);
    }

    /**
     * Copies an excerpt out of the queue, and returns false if no recorder wrote it. It goes by address, as the checks
     * of a {@link Bytes} cost more than the reads.
     */
    boolean decode(long address, long size) {
        if (size <= SENDER || size > MAX_HEADER + MAX_PAYLOAD) {
            return false;
        }
        if (!readNumbers(address) || !readSender(address, size)) {
            return false;
        }
        int start = senders[slot].payloadOffset;
        length = (int) size - start;
        if (length > MAX_PAYLOAD || MEMORY.readInt(address + start - PAYLOAD_PREFIX) != length + 1) {
            return false;
        }
        readPayload(address + start);
        return true;
    }

    /** In nanoseconds since 1970. */
    long time() {
        return time;
    }

    int slot() {
        return slot;
    }

    long position() {
        return position;
    }

    /** Runs a handler on the excerpt that was decoded last, and returns false if it deferred it. */
    boolean deliver(MessageHandler handler, boolean repeat) {
        return feeder.from(senders[slot].name, slot, position).deliver(handler, tag, length, repeat);
    }

    private boolean readNumbers(long address) {
        time = MEMORY.readLong(address + TIME);
        slot = MEMORY.readInt(address + SLOT);
        position = MEMORY.readLong(address + POSITION);
        tag = MEMORY.readInt(address + TAG);
        return MEMORY.readByte(address + TIME - 1) == (byte) INT64
                && MEMORY.readByte(address + POSITION - 1) == (byte) INT64
                && MEMORY.readByte(address + SENDER - 1) == (byte) STRING_ANY
                && slot >= 0
                && slot < MAX_SLOTS
                && tag >= 0
                && tag <= Sender.MAX_TAG;
    }

    private void readPayload(long address) {
        if (length > feeder.payload().capacity()) {
            feeder = new MessageFeeder(findNextPositivePowerOfTwo(length));
            payloadAddress = Jvm.address(feeder.payload());
        }
        MEMORY.copyMemory(address, payloadAddress, length);
    }

    /** Parses the name only when a slot's sender changes, and returns false if it is no text. */
    private boolean readSender(long address, long size) {
        SenderField known = senders[slot];
        return (known != null && known.isIn(address, size)) || parseSender(address, size);
    }

    private boolean parseSender(long address, long size) {
        int headerBytes = (int) Math.min(size, MAX_HEADER);
        MEMORY.copyMemory(address, Jvm.address(buffer), headerBytes);
        String name;
        try {
            name = bytes.readPositionRemaining(SENDER, headerBytes - SENDER).readUtf8();
        } catch (RuntimeException e) {
            return false;
        }
        int end = (int) bytes.readPosition();
        if (name == null || valueOffset(end, "payload") + PAYLOAD_PREFIX > headerBytes) {
            return false;
        }
        senders[slot] = new SenderField(name, address, end);
        return true;
    }

    private void writeFields() {
        bytes.clear();
        field("time", INT64).writeLong(0);
        field("slot", INT32).writeInt(0);
        field("position", INT64).writeLong(0);
        field("tag", INT32).writeInt(0);
        field("sender", STRING_ANY).writeUtf8(sender);
        field("payload", BYTES_LENGTH32).writeInt(0).writeUnsignedByte(U8_ARRAY);
        payloadOffset = (int) bytes.writePosition();
    }

    private Bytes<?> field(String name, int type) {
        return bytes.writeUnsignedByte(FIELD_NAME0 + name.length()).append(name).writeUnsignedByte(type);
    }

    /** A field is a byte that gives its name's length, the name, a byte that gives its type, and the value. */
    private static int valueOffset(int fieldOffset, String name) {
        return fieldOffset + 1 + name.length() + 1;
    }

    private boolean grow(int capacity) {
        if (capacity <= buffer.capacity()) {
            return false;
        }
        buffer = newBuffer(findNextPositivePowerOfTwo(capacity));
        bytes = view(buffer);
        return true;
    }

    private static ByteBuffer newBuffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Bytes<ByteBuffer> view(ByteBuffer buffer) {
        Bytes<ByteBuffer> view = BytesStore.follow(buffer).bytesForWrite();
        view.singleThreadedCheckDisabled(true);
        IOTools.unmonitor(view); // the collector frees the buffer
        return view;
    }
}
