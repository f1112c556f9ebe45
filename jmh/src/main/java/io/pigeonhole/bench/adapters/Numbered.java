package io.pigeonhole.bench.adapters;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A stream of 256-byte messages that begin and end with their number, for one thread to make or to check. */
final class Numbered {
    static final int BYTES = 256;
    static final int LAST_WORD = BYTES - Long.BYTES;

    final ByteBuffer buffer = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.LITTLE_ENDIAN);

    private final long total;
    private final @Nullable Turns turns;
    private long count;

    /** A stream that is not timed. */
    Numbered(long total) {
        this(total, null);
    }

    Numbered(long total, @Nullable Turns turns) {
        this.total = total;
        this.turns = turns;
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
        count++;
        if (turns != null) {
            turns.count();
        }
    }
}
