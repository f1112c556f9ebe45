package io.pigeonhole.examples;

import io.pigeonhole.Elements;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.Reduction;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Sorts a million keys that are spread over the ranks, so that rank 0 ends with the least and the last rank with the
 * greatest. The ranks agree on splitters from samples of their keys, and then send each key straight to its rank.
 */
public final class SampleSort {
    private static final int KEYS = 1_000_000;
    private static final int SAMPLES_PER_RANK = 64;

    private SampleSort() {}

    public static void main(String[] args) {
        try (Group group = Group.fromEnvironment()) {
            int count = KEYS / group.size() + (group.rank() < KEYS % group.size() ? 1 : 0);
            long[] keys = new SplittableRandom(group.rank()).longs(count).toArray();
            long before = fingerprint(group, keys);

            long[] sorted = sort(group, keys);

            if (!isSorted(group, sorted) || fingerprint(group, sorted) != before) {
                throw new IllegalStateException("the keys are out of order, or are not the same keys");
            }
            int[] total = {sorted.length};
            group.reduce(0, Elements.of(total), Reduction.SUM);
            if (group.rank() == 0) {
                System.out.println(group.size() + " ranks sorted " + total[0] + " keys, and checked them");
            }
        }
    }

    private static long[] sort(Group group, long[] keys) {
        Arrays.sort(keys);
        long[] splitters = chooseSplitters(group, keys);
        int[] sendCounts = new int[group.size()];
        int rank = 0;
        for (long key : keys) {
            while (rank < splitters.length && key >= splitters[rank]) {
                rank++;
            }
            sendCounts[rank]++;
        }

        int[] receiveCounts = new int[group.size()];
        group.allToAll(Elements.of(sendCounts), Elements.of(receiveCounts));
        long[] received = new long[Arrays.stream(receiveCounts).sum()];
        group.allToAll(Elements.of(keys), sendCounts, Elements.of(received), receiveCounts);
        Arrays.sort(received);
        return received;
    }

    /** The least key of each rank but the first. Rank 0 chooses them from evenly spaced samples of sorted keys. */
    private static long[] chooseSplitters(Group group, long[] keys) {
        long[] samples = new long[SAMPLES_PER_RANK];
        Arrays.setAll(samples, i -> keys[i * keys.length / SAMPLES_PER_RANK]);
        long[] allSamples = new long[SAMPLES_PER_RANK * group.size()];
        group.gather(0, Elements.of(samples), Elements.of(allSamples));

        long[] splitters = new long[group.size() - 1];
        if (group.rank() == 0) {
            Arrays.sort(allSamples);
            Arrays.setAll(splitters, i -> allSamples[(i + 1) * SAMPLES_PER_RANK]);
        }
        group.broadcast(0, Elements.of(splitters));
        return splitters;
    }

    /** Whether every rank's keys are in order, and none is less than a key of a lower rank. */
    private static boolean isSorted(Group group, long[] keys) {
        long[] greatest = new long[group.size()];
        greatest[group.rank()] = keys.length == 0 ? Long.MIN_VALUE : keys[keys.length - 1];
        group.allGather(Elements.of(greatest, group.rank(), 1), Elements.of(greatest));

        long previous = Arrays.stream(greatest, 0, group.rank()).max().orElse(Long.MIN_VALUE);
        long misplaced = 0;
        for (long key : keys) {
            misplaced += key < previous ? 1 : 0;
            previous = key;
        }
        return group.allReduce(misplaced, Reduction.SUM) == 0;
    }

    /** A sum of hashes, which does not depend on where the keys are, but changes if one is lost or repeated. */
    private static long fingerprint(Group group, long[] keys) {
        long sum = Arrays.stream(keys)
                .map(key -> new SplittableRandom(key).nextLong())
                .sum();
        return group.allReduce(sum, Reduction.SUM);
    }
}
