package io.pigeonhole.group;

/** How {@link Group#allReduce} combines the ranks' values: in rank order, as Java's own operators do. */
public enum Reduction {
    /** The sum, as by {@code +}: a {@code long} wraps on overflow. */
    SUM,
    /** The least value, as by {@code Math.min}: any NaN makes the result NaN. */
    MIN,
    /** The greatest value, as by {@code Math.max}: any NaN makes the result NaN. */
    MAX
}
