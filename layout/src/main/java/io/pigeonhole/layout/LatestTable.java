package io.pigeonhole.layout;

import static io.pigeonhole.layout.Frame.LINE;

/**
 * A topic's newest message for each tag, in two copies, so that a death in mid-write leaves the older one whole.
 *
 * <pre>
 *      0  head     the number of the last message that is in the table
 *    128  log      1,024 words: word n mod 1,024 is number:40 tag:24 of message n
 *   8320  copies   two for each tag, each on a line of its own:
 *                    0  stamp     the message's number; 0 if there is none, or while it is being written
 *                    8  size
 *                   64  payload
 * </pre>
 *
 * A copy is named by its offset.
 */
public final class LatestTable {
    /** What {@link #tagOf} returns for a message that the log no longer holds. */
    public static final int FORGOTTEN = -1;

    private static final int LOG_ENTRIES = 1024;
    private static final int TAG_BITS = 24;
    private static final int HEAD = 0;
    private static final int LOG = HEAD + 2 * LINE;
    private static final int COPIES = LOG + LOG_ENTRIES * Long.BYTES;
    private static final int STAMP = 0;
    private static final int SIZE = STAMP + Long.BYTES;
    private static final int PAYLOAD = LINE;

    public final int tags;
    public final int maxBytes;
    private final Region region;
    private final int copyBytes;

    public LatestTable(Region region, int tags, int maxBytes) {
        this.region = region;
        this.tags = tags;
        this.maxBytes = maxBytes;
        this.copyBytes = (int) copyBytes(maxBytes);
    }

    public static long bytes(int tags, int maxBytes) {
        return COPIES + 2L * tags * copyBytes(maxBytes);
    }

    private static long copyBytes(int maxBytes) {
        return PAYLOAD + ((maxBytes + LINE - 1L) & -LINE);
    }

    public long headAcquire() {
        return region.getLongAcquire(HEAD);
    }

    /** Logs a message whose copy is whole, and makes it the head. */
    public void putHeadRelease(long number, int tag) {
        region.putLong(logOffset(number), number << TAG_BITS | tag);
        region.putLongRelease(HEAD, number);
    }

    /** The tag of a message that is no later than the head, or {@link #FORGOTTEN}. */
    public int tagOf(long number) {
        long tag = region.getLong(logOffset(number)) ^ (number << TAG_BITS);
        return tag >= 0 && tag < tags ? (int) tag : FORGOTTEN;
    }

    /** The copy with the higher stamp. */
    public int newerCopy(int tag) {
        int first = firstCopy(tag);
        return stampAcquire(first) >= stampAcquire(first + copyBytes) ? first : first + copyBytes;
    }

    /** The other one. */
    public int olderCopy(int tag) {
        int first = firstCopy(tag);
        return newerCopy(tag) == first ? first + copyBytes : first;
    }

    public long stampAcquire(int copy) {
        return region.getLongAcquire(copy + STAMP);
    }

    public void putStampRelease(int copy, long number) {
        region.putLongRelease(copy + STAMP, number);
    }

    public void putPayload(int copy, Region src, int offset, int size) {
        region.putLong(copy + SIZE, size);
        PayloadCopy.copy(region, copy + PAYLOAD, src, offset, size);
    }

    /** Copies a payload to the start of a region and returns its size, or -1 if the size cannot be right. */
    public int getPayload(int copy, Region dst) {
        long size = region.getLong(copy + SIZE);
        if (size < 0 || size > maxBytes) {
            return -1;
        }
        PayloadCopy.copy(dst, 0, region, copy + PAYLOAD, (int) size);
        return (int) size;
    }

    private int firstCopy(int tag) {
        return COPIES + 2 * tag * copyBytes;
    }

    private static int logOffset(long number) {
        return LOG + ((int) number & (LOG_ENTRIES - 1)) * Long.BYTES;
    }
}
