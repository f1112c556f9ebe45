package io.pigeonhole.layout;

/**
 * The one line that a publisher reads for each message. In a steady stream nobody writes it.
 *
 * <pre>
 *    0  sleepers          bits 0 to 62: seats that may be asleep, by seat number mod 63; 63: FENCING
 *    8  publisher epoch   counts the topic's publishers
 *   16  publisher pid     a hint for people
 * </pre>
 */
public final class TopicSignals extends Region {
    public static final int BYTES = 2 * Frame.LINE;

    public static final int SUBSCRIBER_BITS = 63;
    public static final long FENCING = 1L << SUBSCRIBER_BITS;

    private static final int SLEEPERS = 0;
    private static final int PUBLISHER_EPOCH = SLEEPERS + Long.BYTES;
    private static final int PUBLISHER_PID = PUBLISHER_EPOCH + Long.BYTES;

    public TopicSignals(Region region) {
        super(region, BYTES);
    }

    public static long bitOf(int seat) {
        return 1L << (seat % SUBSCRIBER_BITS);
    }

    public long sleepersAcquire() {
        return getWordAcquire(word(SLEEPERS));
    }

    public long getAndSetSleeperBits(long bits) {
        return getAndBitwiseOrLong(SLEEPERS, bits);
    }

    public boolean compareAndSetSleepers(long expected, long value) {
        return compareAndSetLong(SLEEPERS, expected, value);
    }

    public long publisherEpochAcquire() {
        return getWordAcquire(word(PUBLISHER_EPOCH));
    }

    /** Whether the topic is still in this epoch, in one plain load: nothing is read on its word. */
    public boolean isHeldBy(long epoch) {
        return getWord(word(PUBLISHER_EPOCH)) == epoch;
    }

    /** Ends the publisher's epoch, so that it stops. */
    public void evictPublisher() {
        getAndAddLong(PUBLISHER_EPOCH, 1);
    }

    public long publisherPid() {
        return getLong(PUBLISHER_PID);
    }

    /** Only the holder of the publisher's lock may call it. */
    public void putPublisherRelease(long epoch, long pid) {
        putLong(PUBLISHER_PID, pid);
        putWordRelease(word(PUBLISHER_EPOCH), epoch);
    }
}
