package io.pigeonhole.layout;

import java.lang.invoke.VarHandle;

/**
 * A window's state file. What is not listed is zero, and reserved; a longer file is accepted.
 *
 * <pre>
 *    0  {@link Preamble}    with the magic "PIGEONWN"; a new owner clears the optional features
 *   40  size of the window  64 bits, in bytes
 *   48  inode of the data   64 bits
 *   56  registered          64 bits: 1 if the latest owner found the data there, 0 if it allocated them
 *  128  live id             64 random bits that name the current registration, or 0 when it is revoked
 * </pre>
 *
 * In the locks file beside it the owner holds {@link #OWNER_BYTE}, and the {@linkplain #aliveByte alive byte} of its
 * id. Others probe only the second, which nobody will lock again, so a probe never gets in a new owner's way.
 */
public final class WindowState {
    public static final int BYTES = 4096;
    public static final Preamble PREAMBLE = new Preamble("PIGEONWN", 1);
    public static final long REVOKED = 0;
    public static final long OWNER_BYTE = 0;

    private static final int BYTE_SIZE = Preamble.BYTES;
    private static final int DATA_INODE = BYTE_SIZE + Long.BYTES;
    private static final int REGISTERED = DATA_INODE + Long.BYTES;
    private static final int LIVE_ID = 128;

    private final Region region;

    public WindowState(Region region) {
        this.region = region;
    }

    public static long aliveByte(long id) {
        return OWNER_BYTE + 1 + (id >>> 3);
    }

    /** Whether the size and inode are these. The answer belongs to a live id that is read both before and after. */
    public boolean describes(long byteSize, long dataInode) {
        boolean same = region.getLong(BYTE_SIZE) == byteSize && region.getLong(DATA_INODE) == dataInode;
        VarHandle.loadLoadFence();
        return same;
    }

    public boolean isRegistered() {
        return region.getLong(REGISTERED) != 0;
    }

    /** Precedes {@link #publish}. Only onlookers read it. */
    public void putRegistered(boolean registered) {
        region.putLong(REGISTERED, registered ? 1 : 0);
    }

    public long liveIdAcquire() {
        return region.getLongAcquire(LIVE_ID); // [window-id] acquire
    }

    /** Replaces whatever registration there was. The caller holds the owner byte and the new id's alive byte. */
    public void publish(long id, long byteSize, long dataInode) {
        revoke(liveIdAcquire());
        region.putLong(Preamble.OPTIONAL_FEATURES, 0);
        region.putLong(BYTE_SIZE, byteSize);
        region.putLong(DATA_INODE, dataInode);
        region.putLongRelease(LIVE_ID, id); // [window-id] release
    }

    /** Ends this registration, and leaves a later one alone. */
    public void revoke(long id) {
        region.compareAndSetLong(LIVE_ID, id, REVOKED);
    }
}
