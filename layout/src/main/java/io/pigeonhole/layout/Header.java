package io.pigeonhole.layout;

import java.util.UUID;

/**
 * The first bytes of a directory's mapped file, whatever its kind. What is not listed is zero, and reserved.
 *
 * <pre>
 *    0  {@link Preamble}    around three 32-bit fields of the kind's {@link FileGeometry}
 *   40  id                  64 random bits
 *   48  boot id             the UUID's high 64 bits, then its low 64
 *   64  inode of this file  64 bits
 *   72  inode of locks      64 bits
 *   80  more of the kind's geometry, if it needs more
 * 1016  abandonments        64 bits: how often peers have found the directory gone from their path
 * </pre>
 */
public final class Header {
    public static final int BYTES = 1024;

    private static final int ID = Preamble.BYTES;
    private static final int BOOT_ID = ID + Long.BYTES;
    private static final int FILE_INODE = BOOT_ID + 2 * Long.BYTES;
    private static final int LOCKS_INODE = FILE_INODE + Long.BYTES;

    private static final int ABANDONMENTS = BYTES - Long.BYTES;

    /** Where the kind's further fields start. They end before byte 1016. */
    public static final int OWN_FIELDS = LOCKS_INODE + Long.BYTES;

    private final Region region;

    public Header(Region region) {
        this.region = region;
    }

    public void putId(long id) {
        region.putLong(ID, id);
    }

    public long id() {
        return region.getLong(ID);
    }

    public UUID bootId() {
        return new UUID(region.getLong(BOOT_ID), region.getLong(BOOT_ID + Long.BYTES));
    }

    public void putBootId(UUID bootId) {
        region.putLong(BOOT_ID, bootId.getMostSignificantBits());
        region.putLong(BOOT_ID + Long.BYTES, bootId.getLeastSignificantBits());
    }

    public long fileInodeAcquire() {
        return region.getLongAcquire(FILE_INODE);
    }

    public long abandonmentsAcquire() {
        return region.getLongAcquire(ABANDONMENTS);
    }

    /** Returns false if another peer that opened at this count came first. */
    public boolean tryCountAbandonment(long atOpen) {
        return region.compareAndSetLong(ABANDONMENTS, atOpen, atOpen + 1);
    }

    public void addOptionalFeature(long bit) {
        region.getAndBitwiseOrLong(Preamble.OPTIONAL_FEATURES, bit);
    }

    public long locksInode() {
        return region.getLong(LOCKS_INODE);
    }

    /** Whoever sees the new inode of this file sees that of {@code locks}. */
    public void putInodesRelease(long file, long locks) {
        region.putLong(LOCKS_INODE, locks);
        region.putLongRelease(FILE_INODE, file);
    }
}
