package io.pigeonhole.bench.report;

import java.util.List;

/** A figure that a slice yields. */
enum Metric {
    MEDIAN("median"),
    P99("p99"),
    MEAN("mean"),
    RATE("rate"),
    DURATION("time"),
    CPU("share of a core");

    final String label;

    Metric(String label) {
        this.label = label;
    }

    Series of(List<Slice> slices) {
        return new Series(slices.stream().mapToDouble(this::of).toArray());
    }

    double of(Slice slice) {
        return switch (this) {
            case MEDIAN -> slice.percentile(50);
            case P99 -> slice.percentile(99);
            case MEAN -> slice.nanosEach();
            case RATE -> 1e9 / slice.nanosEach();
            case DURATION -> (double) slice.timed().nanos();
            case CPU -> (double) slice.timed().cpuNanos() / slice.timed().nanos();
        };
    }

    double better(double a, double b) {
        return this == RATE ? Math.max(a, b) : Math.min(a, b);
    }

    String format(double value) {
        return switch (this) {
            case RATE -> Units.rate(value);
            case CPU -> Units.digits(100 * value) + "%";
            default -> Units.time(value);
        };
    }
}
