package io.pigeonhole.bench.report;

import java.util.List;

/** What the measuring threads allocated in all the rounds of a lane. */
record Allocation(long byLeader, long byOthers, long operations, boolean inMostSlices) {
    /** A JVM allocates a few bytes of its own when it deoptimizes; an object for every 1,000 operations is more. */
    private static final double NONE = 0.01;

    static Allocation of(List<Slice> slices) {
        return new Allocation(
                slices.stream().mapToLong(Slice::allocatedByLeader).sum(),
                slices.stream().mapToLong(Slice::allocatedByOthers).sum(),
                slices.stream().mapToLong(slice -> slice.timed().operations()).sum(),
                2
                                * slices.stream()
                                        .filter(slice -> slice.allocatedByLeader() + slice.allocatedByOthers() > 0)
                                        .count()
                        > slices.size());
    }

    double bytesEach() {
        return (double) (byLeader + byOthers) / operations;
    }

    boolean isNone() {
        return !inMostSlices && bytesEach() < NONE;
    }

    @Override
    public String toString() {
        return "%,d + %,d B in %,d".formatted(byLeader, byOthers, operations);
    }
}
