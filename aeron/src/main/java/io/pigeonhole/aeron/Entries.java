package io.pigeonhole.aeron;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Message;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.BitUtil;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of bytes that holds messages as a session carries them, one entry after another. The accessors read the entry
 * at its head.
 *
 * <pre>
 *   0  4   length of the payload
 *   4  4   tag
 *   8  8   position in the slot, or 0 if the messages have no order
 *  16  2   slot
 *  18  1   length of the sender's name
 *  19      the name in UTF-8, and then the payload
 * </pre>
 */
final class Entries {
    static final int MAX_SLOTS = 1024;

    private static final int LENGTH = 0;
    private static final int TAG = LENGTH + Integer.BYTES;
    private static final int POSITION = TAG + Integer.BYTES;
    private static final int SLOT = POSITION + Long.BYTES;
    private static final int NAME_LENGTH = SLOT + Short.BYTES;
    private static final int NAME = NAME_LENGTH + 1;
    private static final int MAX_NAME = 96;

    // Each slot's latest name in both forms, so that only a change allocates.
    private final String[] names = new String[MAX_SLOTS];
    private final byte[][] encodedNames = new byte[MAX_SLOTS][0];

    private ByteBuffer bytes = ByteBuffer.allocateDirect(64 << 10).order(LITTLE_ENDIAN);
    private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private int head;
    private int tail;

    Entries() {
        Arrays.fill(names, "");
    }

    void add(Message message, long position) {
        int slot = message.slot();
        int length = message.length();
        String sender = message.senderName();
        if (!sender.equals(names[slot])) {
            names[slot] = sender;
            encodedNames[slot] = sender.getBytes(UTF_8);
        }
        byte[] name = encodedNames[slot];
        int at = extend(NAME + name.length + length);
        buffer.putInt(at + LENGTH, length, LITTLE_ENDIAN);
        buffer.putInt(at + TAG, message.tag(), LITTLE_ENDIAN);
        buffer.putLong(at + POSITION, position, LITTLE_ENDIAN);
        buffer.putShort(at + SLOT, (short) slot, LITTLE_ENDIAN);
        buffer.putByte(at + NAME_LENGTH, (byte) name.length);
        for (int i = 0; i < name.length; i++) {
            buffer.putByte(at + NAME + i, name[i]);
        }
        message.getBytes(0, bytes, at + NAME + name.length, length);
    }

    /** Adds bytes from the network, which may begin and end anywhere in an entry. */
    void add(DirectBuffer source, int offset, int length) {
        int at = extend(length);
        buffer.putBytes(at, source, offset, length);
    }

    /** The bytes in the queue. */
    int size() {
        return tail - head;
    }

    void remove(int count) {
        head += count;
        if (head == tail) {
            clear();
        }
    }

    void clear() {
        head = 0;
        tail = 0;
    }

    DirectBuffer buffer() {
        return buffer;
    }

    int head() {
        return head;
    }

    boolean hasHeader() {
        return size() >= NAME;
    }

    /** Whether the header's numbers are in range. If so, and only then, the other accessors are safe. */
    boolean isWithin(int maxTag, int maxBytes) {
        return length() >= 0
                && length() <= maxBytes
                && tag() >= 0
                && tag() <= maxTag
                && position() >= 0
                && slot() >= 0
                && slot() < MAX_SLOTS
                && nameLength(head) <= MAX_NAME;
    }

    /** The bytes of the whole entry that begins so far behind the head. */
    int entryBytes(int distance) {
        int at = head + distance;
        return NAME + nameLength(at) + buffer.getInt(at + LENGTH, LITTLE_ENDIAN);
    }

    /** The bytes from the head up to the first entry whose tag or payload is above these, or else all of them. */
    int bytesWithin(int maxTag, long maxBytes) {
        int bytes = 0;
        while (bytes < size()
                && buffer.getInt(head + bytes + TAG, LITTLE_ENDIAN) <= maxTag
                && buffer.getInt(head + bytes + LENGTH, LITTLE_ENDIAN) <= maxBytes) {
            bytes += entryBytes(bytes);
        }
        return bytes;
    }

    int length() {
        return buffer.getInt(head + LENGTH, LITTLE_ENDIAN);
    }

    int tag() {
        return buffer.getInt(head + TAG, LITTLE_ENDIAN);
    }

    long position() {
        return buffer.getLong(head + POSITION, LITTLE_ENDIAN);
    }

    int slot() {
        return buffer.getShort(head + SLOT, LITTLE_ENDIAN);
    }

    int payloadOffset() {
        return head + NAME + nameLength(head);
    }

    /** The sender's name, or null if its bytes are not UTF-8. */
    @Nullable
    String name() {
        int slot = slot();
        if (!isName(encodedNames[slot])) {
            byte[] encoded = new byte[nameLength(head)];
            buffer.getBytes(head + NAME, encoded);
            String name = new String(encoded, UTF_8);
            if (!Arrays.equals(encoded, name.getBytes(UTF_8))) {
                return null;
            }
            names[slot] = name;
            encodedNames[slot] = encoded;
        }
        return names[slot];
    }

    private boolean isName(byte[] name) {
        boolean same = name.length == nameLength(head);
        for (int i = 0; same && i < name.length; i++) {
            same = name[i] == buffer.getByte(head + NAME + i);
        }
        return same;
    }

    private int nameLength(int at) {
        return Byte.toUnsignedInt(buffer.getByte(at + NAME_LENGTH));
    }

    /** Makes room at the tail, and returns where it begins. */
    private int extend(int count) {
        if (count > bytes.capacity() - tail) {
            int size = size();
            ByteBuffer next = size + count + size / 2 <= bytes.capacity()
                    ? bytes
                    : ByteBuffer.allocateDirect(BitUtil.findNextPositivePowerOfTwo(size + count + size / 2))
                            .order(LITTLE_ENDIAN);
            next.put(0, bytes, head, size);
            bytes = next;
            buffer.wrap(next);
            head = 0;
            tail = size;
        }
        tail += count;
        return tail - count;
    }
}
