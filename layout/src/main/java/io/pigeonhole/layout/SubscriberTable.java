package io.pigeonhole.layout;

import java.util.Objects;

/**
 * Who has each {@link SubscriberState} of a topic: one word a seat, side by side, so that the publisher scans them in a few lines.
 *
 * <pre>
 *   8 * seat   tenancy   epoch:56 evicted:1 kind:7; the epoch counts the seat's subscribers
 * </pre>
 */
public final class SubscriberTable extends Region {
    /** The kinds. A further one needs a required feature bit. */
    public static final int FREE = 0;

    public static final int LOSSY = 1;
    public static final int LATEST = 2;
    public static final int LOSSLESS = 3;

    /** A lossless subscriber with a name, whose cursor outlives it. */
    public static final int NAMED_CURSOR = 4;

    private static final int EPOCH_SHIFT = 8;
    private static final int EVICTED = 1 << 7;
    private static final int KIND_MASK = EVICTED - 1;

    private final int seats;

    public SubscriberTable(Region region, int seats) {
        super(region, seats * Long.BYTES);
        this.seats = seats;
    }

    public static long tenancy(long epoch, int kind) {
        return epoch << EPOCH_SHIFT | kind;
    }

    public static long epoch(long tenancy) {
        return tenancy >>> EPOCH_SHIFT;
    }

    public static int kind(long tenancy) {
        return (int) tenancy & KIND_MASK;
    }

    public static boolean holdsPublisher(long tenancy) {
        return kind(tenancy) == LOSSLESS || kind(tenancy) == NAMED_CURSOR;
    }

    public int seats() {
        return seats;
    }

    public long tenancyAcquire(int seat) {
        return getWordAcquire(Objects.checkIndex(seat, seats));
    }

    /** Only the holder of the seat's lock may call it. */
    public void putTenancyRelease(int seat, long tenancy) {
        putWordRelease(Objects.checkIndex(seat, seats), tenancy);
    }

    /** Tells a seat's tenant to stop. Its epoch and kind stay, so a message that it has in hand stays whole. */
    public void evict(int seat) {
        long tenancy = tenancyAcquire(seat);
        if (kind(tenancy) != FREE) {
            compareAndSetLong(seat * Long.BYTES, tenancy, tenancy | EVICTED);
        }
    }

    /** Frees a seat, unless it has changed hands since this tenancy was read. */
    public boolean vacate(int seat, long tenancy) {
        long free = tenancy(epoch(tenancy), FREE);
        return compareAndSetLong(seat * Long.BYTES, tenancy, free)
                || compareAndSetLong(seat * Long.BYTES, tenancy | EVICTED, free);
    }
}
