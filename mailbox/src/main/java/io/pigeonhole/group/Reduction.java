package io.pigeonhole.group;

/** How {@link Group#allReduce} combines the ranks' values: in rank order, as Java's own operators do. */
public enum Reduction {
    SUM,
    MIN,
    MAX
}
