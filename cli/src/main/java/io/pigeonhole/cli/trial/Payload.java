package io.pigeonhole.cli.trial;

import io.pigeonhole.Message;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.layout.Frame;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The messages of {@code demo} and {@code bench}: a sequence number, words derived from it, and last their checksum. A
 * message that fits in a cache line has a word everywhere, and a longer one has a word in each line.
 */
public final class Payload {
    static final int MIN_BYTES = 2 * Long.BYTES;

    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final ByteBuffer buffer;

    public Payload(int bytes) {
        this.buffer = ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The one buffer, filled for this sequence number. */
    public ByteBuffer number(long sequence) {
        int length = buffer.capacity();
        long checksum = MIX;
        for (int at = 0; at <= length - MIN_BYTES; at += stride(length)) {
            long word = sequence + at * MIX;
            buffer.putLong(at, word);
            checksum = fold(checksum, word);
        }
        return buffer.putLong(length - Long.BYTES, checksum);
    }

    /** Throws unless the message is whole and has this sequence number. */
    void check(Message message, long sequence) {
        int length = buffer.capacity();
        if (message.length() != length) {
            throw wrong(message, sequence, "has " + message.length() + " bytes instead of " + length);
        }
        long checksum = MIX;
        for (int at = 0; at <= length - MIN_BYTES; at += stride(length)) {
            checksum = fold(checksum, message.getLong(at));
        }
        if (checksum != message.getLong(length - Long.BYTES)) {
            throw wrong(message, sequence, "has a wrong checksum");
        }
        if (message.getLong(0) != sequence) {
            throw wrong(message, sequence, "was due, but message " + message.getLong(0) + " came");
        }
    }

    private static int stride(int length) {
        return length <= Frame.LINE ? Long.BYTES : Frame.LINE;
    }

    private static long fold(long checksum, long word) {
        return Long.rotateLeft(checksum, 7) + word;
    }

    private static Failure wrong(Message message, long sequence, String what) {
        return new Failure("message " + sequence + " of " + message.senderName() + " " + what);
    }
}
