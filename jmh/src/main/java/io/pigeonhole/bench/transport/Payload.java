package io.pigeonhole.bench.transport;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A sender's source buffer. The first word is a stamp, and every four bytes after it hold their own offset.
 *
 * <pre>
 * stamp: | sequence, from 1: 48 bits | sender: 15 bits | last of its slice: 1 bit |
 * </pre>
 */
public final class Payload {
    static final int LINE = 64;

    public final ByteBuffer buffer;
    final DirectBuffer agrona;

    /** How much of the buffer to send. */
    public int length;

    public Payload(int length) {
        this.length = length;
        this.buffer = ByteBuffer.allocateDirect(length + 2 * LINE)
                .alignedSlice(LINE)
                .slice(0, length)
                .order(ByteOrder.LITTLE_ENDIAN);
        this.agrona = new UnsafeBuffer(buffer);
        for (int offset = 0; offset < length; offset += Integer.BYTES) {
            buffer.putInt(offset, offset);
        }
    }

    public void stamp(long sequence, int sender, boolean last) {
        buffer.putLong(0, sequence << 16 | (long) sender << 1 | (last ? 1 : 0));
    }

    long stamp() {
        return buffer.getLong(0);
    }

    /** The word that every payload has at this offset, which is a multiple of four and past the stamp. */
    static long wordAt(int offset) {
        return (long) (offset + Integer.BYTES) << Integer.SIZE | offset;
    }

    static long sequenceOf(long stamp) {
        return stamp >>> 16;
    }

    static int senderOf(long stamp) {
        return (int) (stamp & 0xFFFF) >>> 1;
    }

    static boolean isLast(long stamp) {
        return (stamp & 1) != 0;
    }
}
