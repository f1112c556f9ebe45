package io.pigeonhole.group;

/** How {@link Group#allReduce} combines the ranks' values: in rank order, as Java's own operators do. */
public enum Reduction {
    SUM,
    MIN,
    MAX;

    long apply(long a, long b) {
        return switch (this) {
            case SUM -> a + b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
        };
    }

    double apply(double a, double b) {
        return switch (this) {
            case SUM -> a + b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
        };
    }
}
