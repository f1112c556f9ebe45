package io.pigeonhole.layout;

/**
 * The file through which a group's ranks meet and pass the data of collectives. What is not listed is zero.
 *
 * <pre>
 *     0  {@link Preamble}   with the magic "PIGEONCO"
 *    12  ranks              32 bits
 *   128  users              64 bits: how many ranks have the file open
 *   256  sleepers           128 bits, one for each rank
 *   384  a line for each two ranks, 128 bytes apart, of which a rank has one half:
 *          | arrival word 0 | value 0 | arrival word 1 | value 1 |
 *     S  two staging buffers for each rank, from the next multiple of 4096
 *
 *   an arrival word: signature:62 sent:1 lap:1
 * </pre>
 *
 * A rank's arrivals are numbered from {@link #FIRST_ARRIVAL}. The lowest bit of the number chooses the word, the value
 * and the staging buffer, and the next bit is the lap. Two ranks share a line because the later one then learns of the
 * earlier one, and announces itself, in a single transfer.
 */
public final class CollectiveMemory {
    public static final Preamble PREAMBLE = new Preamble("PIGEONCO", 1);
    public static final int MIN_STAGING_BYTES = 64 << 10;

    /** Its lap differs from that of a word which is still zero. */
    public static final long FIRST_ARRIVAL = 2;

    private static final int SHARED_STAGING_BYTES = 2 << 20;
    private static final int SPACING = 128;
    private static final int PAGE = 4096;
    private static final int RANKS = Preamble.OWN_FIELDS;
    private static final int USERS = SPACING;
    private static final int SLEEPERS = USERS + SPACING;
    private static final int LINES = SLEEPERS + SPACING;
    private static final int WORD_AND_VALUE = 2 * Long.BYTES;

    private static final long LAP = 1;
    private static final long SENT = 2;
    private static final int FLAG_BITS = 2;

    public final Region region;
    public final int ranks;
    public final int stagingBytes;
    private final int staging;

    public CollectiveMemory(Region region, int ranks, int stagingBytes) {
        this.region = region;
        this.ranks = ranks;
        this.stagingBytes = stagingBytes;
        this.staging = stagingStart(ranks);
    }

    /**
     * The size of one staging buffer. Larger ones are faster, as data then has fewer barriers to pass. It follows from
     * the size of the group that was joined, so that the parts of a split take no more memory together than the whole.
     */
    public static int stagingBytes(int joinedRanks) {
        int share = joinedRanks == 1 ? 0 : Integer.highestOneBit(SHARED_STAGING_BYTES / joinedRanks);
        return Math.max(MIN_STAGING_BYTES, share);
    }

    public static int bytes(int ranks, int stagingBytes) {
        return stagingStart(ranks) + 2 * ranks * stagingBytes;
    }

    public static long word(long arrival, long signature, boolean sent) {
        return signature << FLAG_BITS | (sent ? SENT : 0) | (arrival >>> 1 & LAP);
    }

    /** Tells this arrival's word from that of two arrivals earlier, which is all that can be in its place. */
    public static boolean isOf(long word, long arrival) {
        return ((word ^ arrival >>> 1) & LAP) == 0;
    }

    public static long signature(long word) {
        return word >>> FLAG_BITS;
    }

    public static boolean hasSent(long word) {
        return (word & SENT) != 0;
    }

    /** Fills the start of a zeroed file. */
    public void format() {
        PREAMBLE.write(region.view(0, Preamble.BYTES));
        region.putInt(RANKS, ranks);
    }

    public boolean isFormatted() {
        return PREAMBLE.hasMagic(region) && region.getInt(RANKS) == ranks;
    }

    /** Returns the new number. */
    public long addUsers(int delta) {
        return region.getAndAddLong(USERS, delta) + delta;
    }

    public long wordAcquire(int rank, long arrival) {
        return region.getLongAcquire(wordOffset(rank, arrival));
    }

    public void putWordRelease(int rank, long arrival, long word) {
        region.putLongRelease(wordOffset(rank, arrival), word);
    }

    public long value(int rank, long arrival) {
        return region.getLong(wordOffset(rank, arrival) + Long.BYTES);
    }

    public void putValue(int rank, long arrival, long value) {
        region.putLong(wordOffset(rank, arrival) + Long.BYTES, value);
    }

    /** Where in the region the buffer lies that a rank fills before this arrival. */
    public int stagingOffset(int rank, long arrival) {
        return staging + (2 * rank + ((int) arrival & 1)) * stagingBytes;
    }

    /** The bits of the 64 ranks from {@code first}, which is a multiple of 64. */
    public long sleepers(int first) {
        return region.getLongAcquire(sleepersOffset(first));
    }

    public long takeSleepers(int first) {
        return region.getAndBitwiseAndLong(sleepersOffset(first), 0);
    }

    public void addSleeper(int rank) {
        region.getAndBitwiseOrLong(sleepersOffset(rank), 1L << rank);
    }

    public void removeSleeper(int rank) {
        region.getAndBitwiseAndLong(sleepersOffset(rank), ~(1L << rank));
    }

    private static int sleepersOffset(int rank) {
        return SLEEPERS + rank / Long.SIZE * Long.BYTES;
    }

    private static int wordOffset(int rank, long arrival) {
        return LINES + (rank >>> 1) * SPACING + (2 * (rank & 1) + ((int) arrival & 1)) * WORD_AND_VALUE;
    }

    private static int stagingStart(int ranks) {
        return (LINES + (ranks + 1) / 2 * SPACING + PAGE - 1) & -PAGE;
    }
}
