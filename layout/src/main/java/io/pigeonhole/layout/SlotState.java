package io.pigeonhole.layout;

/**
 * The words that a slot's sender and the receiver share: the head of the slot's entry in the slot table.
 *
 * <pre>
 *     0  tenancy    epoch:56 fault:8; changes when a sender joins or the slot goes out of service
 *   128  position   by the sender: the end of its last frame, stored after the frame
 *   136  refusals   by the sender: how many sends have found the slot full
 *   144  counting   by the sender: the epoch of the last one that counts its refusals
 *   256  handled    by the receiver: frames that end at or before this are done with
 *   264  delivered  by the receiver: the end of the last message that a handler has seen
 *   272  messages   by the receiver: how many have been handled; it lags by a run at most
 *   384  freed      by the receiver: lines before this are cleared, and the sender's again
 * </pre>
 *
 * The epoch counts the slot's senders. At 0 the slot's memory is not allocated, and nobody may read it.
 */
public final class SlotState extends Region {
    private static final int APART = 2 * Frame.LINE;
    private static final int TENANCY = 0;
    private static final int POSITION = TENANCY + APART;
    private static final int REFUSALS = POSITION + Long.BYTES;
    private static final int COUNTING_EPOCH = REFUSALS + Long.BYTES;
    private static final int HANDLED = POSITION + APART;
    private static final int DELIVERED = HANDLED + Long.BYTES;
    private static final int MESSAGES = DELIVERED + Long.BYTES;
    private static final int FREED = HANDLED + APART;
    public static final int BYTES = FREED + APART;

    private static final int EPOCH_SHIFT = 8;
    private static final long FAULT_MASK = (1 << EPOCH_SHIFT) - 1;
    private static final long MAX_POSITION = 1L << 62;

    public SlotState(Region region) {
        super(region, BYTES);
    }

    /** Whether a word read from shared memory can be a position. */
    public static boolean isPosition(long word) {
        return word >= 0 && word < MAX_POSITION && word % Frame.LINE == 0;
    }

    public long epoch() {
        return getWordAcquire(word(TENANCY)) >>> EPOCH_SHIFT;
    }

    /** Publishes the next {@link SenderRecord}. Only the holder of the slot's lock may call it. */
    public void nextEpoch() {
        getAndAddLong(TENANCY, 1 << EPOCH_SHIFT);
    }

    /** Moves on from an epoch, unless that has ended. Anybody may call it. */
    void skipEpochs(long from, int count) {
        compareAndSetLong(TENANCY, from << EPOCH_SHIFT, (from + count) << EPOCH_SHIFT);
    }

    /** Whether the slot is in service and still in this epoch, in one plain load: nothing is read on its word. */
    public boolean isHeldBy(long epoch) {
        return getWord(word(TENANCY)) == epoch << EPOCH_SHIFT;
    }

    public boolean isInService() {
        return (getWordAcquire(word(TENANCY)) & FAULT_MASK) == 0;
    }

    public void takeOutOfService() {
        getAndBitwiseOrLong(TENANCY, 1);
    }

    public long positionAcquire() {
        return getWordAcquire(word(POSITION));
    }

    public void putPositionRelease(long position) {
        putWordRelease(word(POSITION), position);
    }

    public long handledAcquire() {
        return getWordAcquire(word(HANDLED));
    }

    public void putHandledRelease(long position) {
        putWordRelease(word(HANDLED), position);
    }

    public long deliveredAcquire() {
        return getWordAcquire(word(DELIVERED));
    }

    public void putDeliveredRelease(long position) {
        putWordRelease(word(DELIVERED), position);
    }

    public long freedAcquire() {
        return getWordAcquire(word(FREED));
    }

    public void putFreedRelease(long position) {
        putWordRelease(word(FREED), position);
    }

    public long messages() {
        return getWordAcquire(word(MESSAGES));
    }

    public void countMessages(long messages) {
        addToWord(word(MESSAGES), messages);
    }

    public long refusals() {
        return getWordAcquire(word(REFUSALS));
    }

    public void countRefusal() {
        addToWord(word(REFUSALS), 1);
    }

    /** Whether the latest sender keeps {@link #refusals}. One of release 1.0.0 does not. */
    public boolean isSenderCounting() {
        return epoch() == getWordAcquire(word(COUNTING_EPOCH));
    }

    public void putCountingEpochRelease(long epoch) {
        putWordRelease(word(COUNTING_EPOCH), epoch);
    }
}
