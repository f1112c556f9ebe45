package io.pigeonhole.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * What a lock on each byte of a directory's {@code locks} file means. The file itself stays empty.
 *
 * <pre>
 *   0                          resetting the file after a reboot
 *   1 + role                   owner: in a mailbox, role 0 is the receiver's and role 1 + i is slot i's
 *   2^56 + role * 2^40 + epoch alive: the owner takes it before it publishes that epoch (mod 2^40)
 *   2^60 + hash(name) / 16     the live holder of a sender's name, by 64-bit FNV-1a
 *   2^61 + hash(name) / 256 * 16   and the next 15: one for each standby for that name, or for role 0
 *   2^62 and up                a shared lock on one random byte for each user of the file
 * </pre>
 *
 * Others probe only the alive byte of a published epoch, which nobody will lock again. So a probe never gets in an
 * owner's way, even if the prober is stopped while it holds its shared lock.
 */
public final class LockBytes {
    public static final long RESET = 0;
    public static final long OWNERS = 1;
    public static final int ROLES = 1 << 16;
    public static final int RECEIVER_ROLE = 0;
    public static final long USERS = 1L << 62;
    public static final long USER_BYTES = 1L << 61;
    public static final int STANDBY_BYTES = 16;

    /** What the standbys for role 0 go by. No peer can hold this name. */
    public static final String OWNER_NAME = "";

    private static final long ALIVE = 1L << 56;
    private static final long EPOCHS = 1L << 40;
    private static final long NAMES = 1L << 60;
    private static final long STANDBYS = 1L << 61;
    private static final long FNV_BASIS = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;

    private LockBytes() {}

    public static int roleOf(int slot) {
        return 1 + slot;
    }

    public static long owner(int role) {
        return OWNERS + role;
    }

    public static long alive(int role, long epoch) {
        return ALIVE + role * EPOCHS + (epoch & (EPOCHS - 1));
    }

    public static long name(String name) {
        return NAMES + (hash(name) >>> 4);
    }

    /** The first of the {@link #STANDBY_BYTES} for a name. */
    public static long standbys(String name) {
        return STANDBYS + (hash(name) >>> 8) * STANDBY_BYTES;
    }

    private static long hash(String name) {
        long hash = FNV_BASIS;
        for (byte b : name.getBytes(UTF_8)) {
            hash = (hash ^ Byte.toUnsignedLong(b)) * FNV_PRIME;
        }
        return hash;
    }
}
