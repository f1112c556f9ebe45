package io.pigeonhole.release.guard;

import java.util.Random;

/** The bytes of each numbered message, so that a peer of either version can check what it gets. */
final class Payloads {
    /** A small ring, so that a few dozen messages wrap it. */
    static final int SLOT_BYTES = 16 * 1024;

    static final int MAX_BYTES = SLOT_BYTES / 4;

    /** Empty, the largest, and both sides of the edges of a word and of a cache line. */
    private static final int[] EDGES = {0, 1, 7, 8, 9, 55, 56, 57, 64, 119, 120, 121, 128, 256, 1024, MAX_BYTES};

    private Payloads() {}

    /** The number is the seed, and travels as the message's tag. */
    static byte[] of(int number) {
        Random random = new Random(number * 0x9E3779B97F4A7C15L);
        byte[] bytes = new byte[random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(600)];
        random.nextBytes(bytes);
        return bytes;
    }
}
