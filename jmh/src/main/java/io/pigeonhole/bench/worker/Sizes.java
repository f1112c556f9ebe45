package io.pigeonhole.bench.worker;

import java.util.List;
import java.util.Random;

/** The sizes of messages, in bytes. */
public final class Sizes {
    public static final List<Integer> SWEEP =
            List.of(16, 32, 48, 64, 100, 128, 200, 256, 500, 1024, 1500, 4096, 16_384, 65_536);

    /** The sizes that the targets average over. */
    public static final List<Integer> TARGETED = List.of(32, 64, 128, 256, 1024);

    /** The sizes of the sweep that lie between the targeted ones. */
    public static final List<Integer> BETWEEN = List.of(48, 100, 200, 500);

    public static final int LARGEST_MIXED = 1500;

    /** Too many for a branch predictor to learn their order. */
    private static final int DRAWS = 1 << 14;

    private static final long SEED = 1;
    private static final short[] MIX = drawMix();

    private Sizes() {}

    /** The size of the message with this number in a mixed stream. It is the same in every process and every run. */
    public static int mixed(long sequence) {
        return MIX[(int) sequence & (DRAWS - 1)];
    }

    private static short[] drawMix() {
        Random random = new Random(SEED);
        short[] mix = new short[DRAWS];
        for (int i = 0; i < DRAWS; i++) {
            mix[i] = SWEEP.get(random.nextInt(SWEEP.indexOf(LARGEST_MIXED) + 1)).shortValue();
        }
        return mix;
    }
}
