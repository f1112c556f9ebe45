package io.pigeonhole.internal.group.transport;

/** Slot sizes and credit. They follow from the group's size, so every rank agrees on them without asking. */
public final class Sizes {
    public static final int MAX_RANKS = 128;

    /** What holding a message aside is taken to cost, beyond its bytes. */
    static final int MESSAGE_OVERHEAD = 256;

    private static final int ALL_NORMAL_SLOTS = 8 << 20;
    private static final int MAX_NORMAL_SLOT = 256 << 10;
    private static final int MIN_NORMAL_SLOT = 16 << 10;

    private Sizes() {}

    /** There is a slot for each ordered pair of ranks, so slots shrink as groups grow. */
    public static int slotBytes(int ranks, boolean high) {
        int share = Integer.highestOneBit(ALL_NORMAL_SLOTS / (ranks * ranks));
        int normal = Math.max(MIN_NORMAL_SLOT, Math.min(MAX_NORMAL_SLOT, share));
        return high ? normal / 4 : normal;
    }

    /** How much one rank may send another at one priority before any of it is received. */
    public static int credit(int ranks) {
        return 4 * slotBytes(ranks, false);
    }

    public static int cost(int length) {
        return length + MESSAGE_OVERHEAD;
    }
}
