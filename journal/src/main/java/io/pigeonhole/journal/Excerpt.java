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
import io.pigeonhole.MessageFeeder;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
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

    private final byte[][] senderFields = new byte[MAX_SLOTS][0];
    private final String[] senders = new String[MAX_SLOTS];
    private ByteBuffer buffer = newBuffer(4096);
    private Bytes<ByteBuffer> bytes = view(buffer);
    private long bufferAddress = Jvm.address(buffer);
    private MessageFeeder feeder = new MessageFeeder(MAX_HEADER);
    private long payloadAddress = Jvm.address(feeder.payload());
    private String sender = "";
    private int payloadOffset;
    private int length;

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

    /** Copies an excerpt out of the queue, and returns false if no recorder wrote it. */
    boolean decode(Bytes<?> source) {
        long size = source.readRemaining();
        if (size <= SENDER || size > MAX_HEADER + MAX_PAYLOAD) {
            return false;
        }
        // By address, as a copy between two Bytes costs more than the read. An excerpt lies within one mapping.
        long address = source.addressForRead(source.readPosition());
        int headerBytes = (int) Math.min(size, MAX_HEADER);
        MEMORY.copyMemory(address, bufferAddress, headerBytes);
        if (!hasFields()) {
            return false;
        }
        int senderEnd = readSender(headerBytes);
        payloadOffset = valueOffset(senderEnd, "payload") + PAYLOAD_PREFIX;
        length = (int) size - payloadOffset;
        if (senderEnd < 0
                || length < 0
                || length > MAX_PAYLOAD
                || buffer.getInt(payloadOffset - PAYLOAD_PREFIX) != length + 1) {
            return false;
        }
        readPayload(address + payloadOffset);
        return true;
    }

    /** In nanoseconds since 1970. */
    long time() {
        return buffer.getLong(TIME);
    }

    int slot() {
        return buffer.getInt(SLOT);
    }

    long position() {
        return buffer.getLong(POSITION);
    }

    int tag() {
        return buffer.getInt(TAG);
    }

    /** Runs a handler on the excerpt that was decoded last, and returns false if it deferred it. */
    boolean deliver(MessageHandler handler, boolean repeat) {
        return feeder.from(sender, slot(), position()).deliver(handler, tag(), length, repeat);
    }

    private boolean hasFields() {
        return buffer.get(TIME - 1) == (byte) INT64
                && buffer.get(POSITION - 1) == (byte) INT64
                && buffer.get(SENDER - 1) == (byte) STRING_ANY
                && slot() >= 0
                && slot() < MAX_SLOTS
                && tag() >= 0
                && tag() <= Sender.MAX_TAG;
    }

    private void readPayload(long address) {
        if (length > feeder.payload().capacity()) {
            feeder = new MessageFeeder(findNextPositivePowerOfTwo(length));
            payloadAddress = Jvm.address(feeder.payload());
        }
        MEMORY.copyMemory(address, payloadAddress, length);
    }

    /** Parses the name only when a slot's sender changes, and returns the end of its field, or -1 if it is no text. */
    private int readSender(int headerBytes) {
        int slot = slot();
        if (!isSender(senderFields[slot])) {
            try {
                senders[slot] = Objects.requireNonNull(bytes.readPositionRemaining(SENDER, headerBytes - SENDER)
                        .readUtf8());
            } catch (RuntimeException e) {
                return -1;
            }
            senderFields[slot] = new byte[(int) bytes.readPosition() - SENDER];
            buffer.get(SENDER, senderFields[slot]);
        }
        sender = senders[slot];
        return SENDER + senderFields[slot].length;
    }

    private boolean isSender(byte[] field) {
        boolean same = field.length > 0;
        for (int i = 0; same && i < field.length; i++) {
            same = field[i] == buffer.get(SENDER + i);
        }
        return same;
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
        bufferAddress = Jvm.address(buffer);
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
