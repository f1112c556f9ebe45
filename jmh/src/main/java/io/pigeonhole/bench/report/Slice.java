package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Reading;
import java.util.Comparator;
import java.util.List;
import org.HdrHistogram.Histogram;

/** One lane's turn in one round, as its ranks saw it. */
public record Slice(List<Reading> ranks) {
    /** The reading of the rank that kept the time. */
    Reading timed() {
        return ranks.stream().max(Comparator.comparingLong(Reading::operations)).orElseThrow();
    }

    double nanosEach() {
        return (double) timed().nanos() / timed().operations();
    }

    double percentile(double percentile) {
        Histogram latencies = timed().latencies();
        return latencies == null ? Series.DROPPED : Percentiles.of(latencies, percentile);
    }

    long allocatedByLeader() {
        return ranks.get(0).allocatedBytes();
    }

    long allocatedByOthers() {
        return ranks.stream().skip(1).mapToLong(Reading::allocatedBytes).sum();
    }
}
