package io.pigeonhole.bench.adapters;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A stream of 256-byte messages that begin and end with their number, for one thread to make or to check. */
final class Numbered {
    static final int BYTES = 256;
    static final int LAST_WORD = BYTES - Long.BYTES;

    final ByteBuffer buffer = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private final long total;
    private long count;
    private long startedAt;
    private long endedAt;

    Numbered(long total) {
        this.total = total;
    }

    boolean hasMore() {
        return count < total;
    }

    /** The next message, which stays the next until {@link #advance}. */
    ByteBuffer next() {
        return buffer.putLong(0, count).putLong(LAST_WORD, count);
    }

    void check(long firstWord, long lastWord) {
        if (firstWord != count || lastWord != count) {
            throw new IllegalStateException("message " + firstWord + " came in the place of " + count);
        }
        advance();
    }

    void advance() {
        if (++count == total / 2) {
            startedAt = System.nanoTime();
        } else if (count == total) {
            endedAt = System.nanoTime();
        }
    }

    /** Messages a second in the second half. The first is the warm-up. */
    double rate() {
        return (total - total / 2) * 1e9 / (endedAt - startedAt);
    }
}
