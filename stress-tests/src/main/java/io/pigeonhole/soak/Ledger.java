package io.pigeonhole.soak;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The soak's accounts, in a mapped file of their own, so that they outlive the processes that keep them. Each word has
 * one writer at a time, and one store records a good message, so a kill cannot leave it half counted.
 *
 * <pre>
 *   line 0          by the supervisor: whether traffic flows
 *   line 1          by the receiver: one word for each Count
 *   line 2          by the receiver: the latest life heard from, for each sender's name
 *   line 3 + 2 i    by life i: how many of its sends have returned
 *   line 4 + 2 i    by the receiver: the number due next from life i, and how many before it have not come
 * </pre>
 */
final class Ledger implements Gauges {
    static final int SENDERS = 3;

    private static final int FLOWING = 0;
    private static final int COUNTS = FLOWING + Frame.LINE;
    private static final int LATEST_LIVES = COUNTS + Frame.LINE;
    private static final int LIVES = LATEST_LIVES + Frame.LINE;
    private static final int LIFE_BYTES = 2 * Frame.LINE;
    private static final int SENT = 0;
    private static final int DUE = SENT + Frame.LINE;
    private static final int MISSING = DUE + Long.BYTES;

    private enum Count {
        /** Paces the supervisor only: a kill may leave it one short. */
        PROGRESS,
        TORN,
        REORDERED,
        REPEATED,
        UNANNOUNCED;

        @SuppressWarnings("EnumOrdinal") // the file lasts for one run
        int offset() {
            return COUNTS + ordinal() * Long.BYTES;
        }
    }

    private final Region region;
    private final int lives;

    Ledger(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            region = new Region(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
        lives = (region.capacity() - LIVES) / LIFE_BYTES;
    }

    static Ledger create(Path file, int lives) throws IOException {
        return new Ledger(Files.write(file, new byte[LIVES + lives * LIFE_BYTES]));
    }

    boolean isFlowing() {
        return region.getLongAcquire(FLOWING) != 0;
    }

    @Override
    public void setFlowing(boolean flowing) {
        region.putLongRelease(FLOWING, flowing ? 1 : 0);
    }

    long sent(int life) {
        return region.getLongAcquire(offset(life) + SENT);
    }

    void setSent(int life, long count) {
        region.putLongRelease(offset(life) + SENT, count);
    }

    @Override
    public long activity(int role, int life) {
        return sent(life);
    }

    @Override
    public long progress() {
        return get(Count.PROGRESS);
    }

    /** Accounts for a message that came under a sender's name. A name's lives have rising numbers. */
    void record(int sender, Payload payload, int length, boolean mayBeRepeat) {
        int life = payload.life();
        if (!payload.isWhole(length) || life < 0 || life >= lives) {
            count(Count.TORN);
            return;
        }
        int at = offset(life);
        int latestAt = LATEST_LIVES + sender * Long.BYTES;
        long ahead = payload.number() - region.getLong(at + DUE);
        if (life < region.getLong(latestAt) || ahead < -1) {
            count(Count.REORDERED);
        } else {
            region.putLong(latestAt, life);
            if (ahead == -1) {
                count(Count.REPEATED);
                if (!mayBeRepeat) {
                    count(Count.UNANNOUNCED);
                }
            }
        }
        if (ahead >= 0) {
            add(at + MISSING, ahead);
            region.putLongRelease(at + DUE, payload.number() + 1);
            count(Count.PROGRESS);
        } else if (ahead < -1 && region.getLong(at + MISSING) > 0) {
            add(at + MISSING, -1); // late, not lost
        }
    }

    /** The final count, once every sender has ended and the mailbox is empty. */
    Tally tally() {
        long handled = 0;
        long lost = 0;
        for (int life = 0; life < lives; life++) {
            long due = region.getLong(offset(life) + DUE);
            long missing = region.getLong(offset(life) + MISSING);
            handled += due - missing;
            lost += missing + Math.max(0, sent(life) - due);
        }
        return new Tally(
                handled, lost, get(Count.TORN), get(Count.REORDERED), get(Count.REPEATED), get(Count.UNANNOUNCED));
    }

    private long get(Count count) {
        return region.getLongAcquire(count.offset());
    }

    private void count(Count count) {
        add(count.offset(), 1);
    }

    private void add(int offset, long delta) {
        region.putLongRelease(offset, region.getLong(offset) + delta);
    }

    private static int offset(int life) {
        return LIVES + life * LIFE_BYTES;
    }
}
