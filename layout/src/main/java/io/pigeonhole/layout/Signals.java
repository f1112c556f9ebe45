package io.pigeonhole.layout;

/**
 * The one line that an idle receiver polls. In a steady stream nobody writes it.
 *
 * <pre>
 *    0  global flag      bits 0 to 61: busy slots, by slot number mod 62; 62: MAY_SLEEP; 63: SLEEPING
 *    8  changes          goes up when a receiver attaches, and when a sender joins or closes
 *   16  receiver epoch   counts the mailbox's receivers
 *   24  receiver pid     a hint for people
 *   32  counting epoch   that of the last receiver that counts a mailbox's messages
 * </pre>
 */
public final class Signals extends Region {
    public static final int BYTES = 2 * Frame.LINE;

    public static final int SLOT_BITS = 62;
    public static final long MAY_SLEEP = 1L << SLOT_BITS;
    public static final long SLEEPING = MAY_SLEEP << 1;
    public static final long ALL_SLOTS = MAY_SLEEP - 1;

    private static final int FLAG = 0;
    private static final int CHANGES = FLAG + Long.BYTES;
    private static final int RECEIVER_EPOCH = CHANGES + Long.BYTES;
    private static final int RECEIVER_PID = RECEIVER_EPOCH + Long.BYTES;
    private static final int COUNTING_EPOCH = RECEIVER_PID + Long.BYTES;

    public Signals(Region region) {
        super(region, BYTES);
    }

    public static long bitOf(int slot) {
        return 1L << (slot % SLOT_BITS);
    }

    public long flagAcquire() {
        return getWordAcquire(word(FLAG));
    }

    /** Whether both words are as they were, in plain loads: nothing is read on their word. */
    public boolean isUnchanged(long flag, long changes) {
        return getWord(word(FLAG)) == flag && getWord(word(CHANGES)) == changes;
    }

    public long getAndSetFlagBits(long bits) {
        return getAndBitwiseOrLong(FLAG, bits);
    }

    public long getAndClearFlagBits(long bits) {
        return getAndBitwiseAndLong(FLAG, ~bits);
    }

    public boolean compareAndSetFlag(long expected, long value) {
        return compareAndSetLong(FLAG, expected, value);
    }

    public long changesAcquire() {
        return getWordAcquire(word(CHANGES));
    }

    public void countChange() {
        getAndAddLong(CHANGES, 1);
    }

    public long receiverEpochAcquire() {
        return getWordAcquire(word(RECEIVER_EPOCH));
    }

    /** Ends the receiver's epoch from outside, and makes it look. */
    public void evictReceiver() {
        getAndAddLong(RECEIVER_EPOCH, 1);
        countChange();
    }

    public long receiverPid() {
        return getLong(RECEIVER_PID);
    }

    /** Only the holder of the receiver's lock may call it. */
    public void putReceiverRelease(long epoch, long pid) {
        putLong(RECEIVER_PID, pid);
        putWordRelease(word(RECEIVER_EPOCH), epoch);
    }

    /** Whether the latest receiver, if there was one, keeps {@link SlotState#messages}. One of release 1.0.0 does not. */
    public boolean isReceiverCounting() {
        return receiverEpochAcquire() == getWordAcquire(word(COUNTING_EPOCH));
    }

    public void putCountingEpochRelease(long epoch) {
        putWordRelease(word(COUNTING_EPOCH), epoch);
    }
}
