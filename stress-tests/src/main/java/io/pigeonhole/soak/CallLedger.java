package io.pigeonhole.soak;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The accounts of a soak of calls, in a sparse mapped file that outlives each process. A caller's role numbers its calls
 * across all of its lives, and each call has a bit in each of two sets. Every bit has one writer at a time.
 */
final class CallLedger implements Gauges {
    static final int CALLERS = Ledger.SENDERS;
    static final long MAX_CALLS = 500_000_000;

    private static final int SET_BYTES = 128 << 20;
    private static final int FLOWING = 0;
    private static final int COUNTS = Frame.LINE;
    private static final int STARTED = 16 * Frame.LINE;
    private static final int SETS = 4096;

    enum Count {
        RAN,
        RAN_TWICE,
        /** A request or a reply that was not whole, or not its call's. */
        WRONG,
        IN_DOUBT;

        @SuppressWarnings("EnumOrdinal") // the file lasts for one run
        int offset() {
            return COUNTS + ordinal() * Frame.LINE;
        }
    }

    /** The counts at the end. */
    record Audit(long ran, long denied, long inDoubt, long wrong, long ranTwice, long ranAfterAll) {
        boolean isClean() {
            return wrong == 0 && ranTwice == 0 && ranAfterAll == 0;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "ran %,d, not run %,d, in doubt %,d; wrong %,d, ran twice %,d, ran after all %,d",
                    ran,
                    denied,
                    inDoubt,
                    wrong,
                    ranTwice,
                    ranAfterAll);
        }
    }

    private final Region region;

    CallLedger(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            region = new Region(channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size()));
        }
    }

    static CallLedger create(Path file) throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(SETS + 2L * CALLERS * SET_BYTES);
        }
        return new CallLedger(file);
    }

    boolean isFlowing() {
        return region.getLongAcquire(FLOWING) != 0;
    }

    @Override
    public void setFlowing(boolean flowing) {
        region.putLongRelease(FLOWING, flowing ? 1 : 0);
    }

    @Override
    public long progress() {
        return get(Count.RAN);
    }

    @Override
    public long activity(int role, int life) {
        return region.getLongAcquire(startedOffset(role));
    }

    long nextCall(int role) {
        return region.getAndAddLong(startedOffset(role), 1);
    }

    void ran(int role, long call) {
        count(add(ranSet(role), call) ? Count.RAN : Count.RAN_TWICE);
    }

    /** The caller was told that the call did not run. */
    void denied(int role, long call) {
        add(deniedSet(role), call);
    }

    void count(Count count) {
        region.getAndAddLong(count.offset(), 1);
    }

    Audit audit() {
        long denied = 0;
        long both = 0;
        for (int role = 0; role < CALLERS; role++) {
            for (long call = 0; call < activity(role, 0); call += Long.SIZE) {
                long bits = region.getLong(wordOf(deniedSet(role), call));
                denied += Long.bitCount(bits);
                both += Long.bitCount(bits & region.getLong(wordOf(ranSet(role), call)));
            }
        }
        return new Audit(get(Count.RAN), denied, get(Count.IN_DOUBT), get(Count.WRONG), get(Count.RAN_TWICE), both);
    }

    private long get(Count count) {
        return region.getLongAcquire(count.offset());
    }

    private boolean add(int set, long call) {
        long bit = 1L << (call % Long.SIZE);
        return (region.getAndBitwiseOrLong(wordOf(set, call), bit) & bit) == 0;
    }

    private static int wordOf(int set, long call) {
        return set + Math.toIntExact(call / Long.SIZE * Long.BYTES);
    }

    private static int startedOffset(int role) {
        return STARTED + role * 2 * Frame.LINE;
    }

    private static int ranSet(int role) {
        return SETS + 2 * role * SET_BYTES;
    }

    private static int deniedSet(int role) {
        return ranSet(role) + SET_BYTES;
    }
}
