package io.pigeonhole.journal;

import static org.agrona.BitUtil.CACHE_LINE_LENGTH;

import io.pigeonhole.Message;
import java.nio.ByteBuffer;

/**
 * Fetches a backlog's cache lines from the sender's core, many at a time. Every append has a fence, which keeps the
 * processor from doing so by itself, so each message would wait for its own lines.
 */
final class ReadAhead {
    /** A run that is this long has a backlog behind it, so the lines ahead are not those that the sender is writing. */
    private static final int LONG_RUN = 8;

    private static final int BYTES = 8 << 10;

    private int slot;
    private int run;
    private long next;

    @SuppressWarnings("unused") // keeps the JIT from dropping the loads
    private int fetched;

    void endPoll() {
        run = 0;
    }

    void onMessage(Message message) {
        run = message.slot() == slot ? run + 1 : 0;
        slot = message.slot();
        if (run == LONG_RUN || (run > LONG_RUN && message.position() >= next)) {
            next = message.position() + BYTES;
            ByteBuffer ring = message.slotBuffer();
            int sum = 0;
            int end = Math.max(0, message.slotOffset() - BYTES); // frames descend
            for (int at = message.slotOffset() - CACHE_LINE_LENGTH; at >= end; at -= CACHE_LINE_LENGTH) {
                sum += ring.get(at);
            }
            fetched = sum;
        }
    }
}
