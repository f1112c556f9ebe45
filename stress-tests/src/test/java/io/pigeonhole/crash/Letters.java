package io.pigeonhole.crash;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import io.pigeonhole.layout.Frame;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** Messages that carry their number as the tag, and prove their own length and content. */
final class Letters {
    static final int ONE_LINE = 16;
    static final int THREE_LINES = 160;

    /** Enough messages of one line to go round a slot. */
    static final int LAP = Stage.GEOMETRY.slotBytes() / Frame.LINE + 1;

    private Letters() {}

    /** Each line ends in what looks like a trailer, so a payload that is left uncleared turns into a message. */
    static byte[] payload(int number, int length) {
        ByteBuffer payload = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
        while (payload.hasRemaining()) {
            boolean endsLine = payload.position() % Frame.LINE == Frame.LINE - Frame.TRAILER;
            payload.putLong(
                    endsLine
                            ? Frame.message(Sender.MAX_TAG, Long.BYTES)
                            : (long) (number + 1) << 32 | length << 16 | payload.position());
        }
        return payload.array();
    }

    static long send(Sender sender, int number, int length) {
        long position = sender.trySend(number, payload(number, length), 0, length);
        assertTrue(position > 0, "the slot is full");
        return position;
    }

    /** The number of a message, which must be whole. */
    static int read(Message message) {
        assertArrayEquals(payload(message.tag(), message.length()), message.toByteArray(), "a torn message");
        return message.tag();
    }

    static List<Integer> numbers(int from, int count) {
        return IntStream.range(from, from + count).boxed().toList();
    }
}
