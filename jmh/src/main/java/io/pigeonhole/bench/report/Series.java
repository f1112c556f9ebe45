package io.pigeonhole.bench.report;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/** A figure for each round. Two series combine round by round, since only figures of one round compare. */
public final class Series {
    /** The value of a round that does not count. Whatever is combined with it does not count either. */
    static final double DROPPED = Double.NaN;

    private final double[] values;

    public Series(double... values) {
        this.values = values;
    }

    Series with(Series other, DoubleBinaryOperator operator) {
        return new Series(IntStream.range(0, values.length)
                .mapToDouble(round -> operator.applyAsDouble(values[round], other.values[round]))
                .toArray());
    }

    Series over(Series other) {
        return with(other, (a, b) -> a / b);
    }

    /** Drops the rounds in which the ratio is further from 1 than the factor. */
    Series whereNearOne(Series ratio, double factor) {
        return with(ratio, (value, r) -> r <= factor && r >= 1 / factor ? value : DROPPED);
    }

    int rounds() {
        return counted().length;
    }

    public double median() {
        return quantile(0.5);
    }

    double quantile(double fraction) {
        double[] sorted = counted();
        if (sorted.length == 0) {
            return DROPPED;
        }
        double rank = fraction * (sorted.length - 1);
        double below = sorted[(int) rank];
        return below + (rank % 1) * (sorted[(int) Math.ceil(rank)] - below);
    }

    private double[] counted() {
        return Arrays.stream(values)
                .filter(value -> !Double.isNaN(value))
                .sorted()
                .toArray();
    }
}
