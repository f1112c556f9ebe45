package io.pigeonhole.layout;

/**
 * The one line that an idle receiver polls. In a steady stream nobody writes it.
 *
 * <pre>
 *    0  global flag      bits 0 to 61: busy slots, by slot number mod 62; 62: MAY_SLEEP; 63: SLEEPING
 *    8  changes          goes up when a receiver attaches, and when a sender joins or closes
 *   16  receiver epoch   counts the mailbox's receivers
 *   24  receiver pid     a hint for people
 * </pre>
 */
public final class Signals {
    public static final int BYTES = 2 * Frame.LINE;

    public static final int SLOT_BITS = 62;
    public static final long MAY_SLEEP = 1L << SLOT_BITS;
    public static final long SLEEPING = MAY_SLEEP << 1;
    public static final long ALL_SLOTS = MAY_SLEEP - 1;

    private static final int FLAG = 0;
    private static final int CHANGES = FLAG + Long.BYTES;
    private static final int RECEIVER_EPOCH = CHANGES + Long.BYTES;
    private static final int RECEIVER_PID = RECEIVER_EPOCH + Long.BYTES;

    private final Region region;

    public Signals(Region region) {
        this.region = region;
    }

    public static long bitOf(int slot) {
        return 1L << (slot % SLOT_BITS);
    }

    public long flagAcquire() {
        return region.getLongAcquire(FLAG);
    }

    public long getAndSetFlagBits(long bits) {
        return region.getAndBitwiseOrLong(FLAG, bits);
    }

    public long getAndClearFlagBits(long bits) {
        return region.getAndBitwiseAndLong(FLAG, ~bits);
    }

    public boolean compareAndSetFlag(long expected, long value) {
        return region.compareAndSetLong(FLAG, expected, value);
    }

    public long changesAcquire() {
        return region.getLongAcquire(CHANGES);
    }

    public void countChange() {
        region.getAndAddLong(CHANGES, 1);
    }

    public long receiverEpochAcquire() {
        return region.getLongAcquire(RECEIVER_EPOCH);
    }

    public long receiverPid() {
        return region.getLong(RECEIVER_PID);
    }

    /** Only the holder of the receiver's lock may call it. */
    public void putReceiverRelease(long epoch, long pid) {
        region.putLong(RECEIVER_PID, pid);
        region.putLongRelease(RECEIVER_EPOCH, epoch);
    }
}
