package io.pigeonhole.layout;

import java.util.UUID;

/**
 * The first bytes of the {@code slots} file. What is not listed is zero, and reserved.
 *
 * <pre>
 *    0  {@link Preamble}    with the magic "PIGEONHL", around the next two
 *   12  senders             32 bits
 *   16  slot bytes          32 bits
 *   40  id                  64 random bits
 *   48  boot id             the UUID's high 64 bits, then its low 64
 *   64  inode of slots      64 bits
 *   72  inode of locks      64 bits
 * </pre>
 */
public final class Header {
    public static final int BYTES = 1024;
    public static final int FORMAT_VERSION = 1;

    private static final long MAGIC = 0x4C484E4F45474950L;
    private static final int SENDERS = Preamble.OWN_FIELDS;
    private static final int SLOT_BYTES = SENDERS + Integer.BYTES;
    private static final int ID = Preamble.BYTES;
    private static final int BOOT_ID = ID + Long.BYTES;
    private static final int SLOTS_INODE = BOOT_ID + 2 * Long.BYTES;
    private static final int LOCKS_INODE = SLOTS_INODE + Long.BYTES;

    public final Preamble preamble;
    private final Region region;

    public Header(Region region) {
        this.region = region;
        this.preamble = new Preamble(region, MAGIC, FORMAT_VERSION);
    }

    /** Fills a zeroed header, apart from the inodes. */
    public void initialize(Geometry geometry, long id, UUID bootId) {
        preamble.initialize();
        region.putInt(SENDERS, geometry.senders());
        region.putInt(SLOT_BYTES, geometry.slotBytes());
        region.putLong(ID, id);
        putBootId(bootId);
    }

    public Geometry geometry() {
        return new Geometry(region.getInt(SENDERS), region.getInt(SLOT_BYTES));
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

    public long slotsInodeAcquire() {
        return region.getLongAcquire(SLOTS_INODE);
    }

    public long locksInode() {
        return region.getLong(LOCKS_INODE);
    }

    /** Whoever sees the new inode of {@code slots} sees that of {@code locks}. */
    public void putInodesRelease(long slots, long locks) {
        region.putLong(LOCKS_INODE, locks);
        region.putLongRelease(SLOTS_INODE, slots);
    }
}
