package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.HdrHistogram.Histogram;

/** The two plots of every peer's own figures. */
final class Plots {
    private static final Set<Peer> TABLE_ONLY = Set.of(
            Peer.AERON_CLAIM,
            Peer.AERON_SMALL_TERMS,
            Peer.BARE_LINE_PAUSED,
            Peer.SHARED_LINE,
            Peer.PIGEONHOLE_MAY_SLEEP);

    private Plots() {}

    /** The horizontal axis counts the nines of the percentile. */
    static Plot latency(Collection<Result> results) {
        Plot plot = new Plot("32 B round trip by percentile (lower is better)", "percentile, all rounds", Units::time);
        for (String percentile : List.of("0", "50", "90", "99", "99.9", "99.99")) {
            plot.tick(-Math.log10(1 - Double.parseDouble(percentile) / 100), percentile);
        }
        for (Result result : results) {
            result.slices.forEach((lane, slices) -> {
                if (result.name.equals("rtt") && lane.bytes() == 32 && isDrawn(lane)) {
                    Histogram latencies = Result.pooled(slices);
                    for (int step = 1; step <= 80; step++) {
                        double nines = step / 20.0;
                        plot.add(lane.peer(), nines, Percentiles.of(latencies, 100 - 100 * Math.pow(10, -nines)));
                    }
                }
            });
        }
        return plot;
    }

    private static boolean isDrawn(Lane lane) {
        return !lane.isBaseline() && !TABLE_ONLY.contains(lane.peer());
    }

    /** Bytes rather than messages a second, which would span so many decades that all peers looked alike. */
    static Plot rate(Collection<Result> results) {
        Plot plot = new Plot("Stream rate by message size (higher is better)", "message size", Units::bandwidth);
        for (Result result : results) {
            result.slices.forEach((lane, slices) -> {
                if (result.name.equals("stream") && lane.peer() != Peer.PIGEONHOLE_WINDOW && isDrawn(lane)) {
                    double x = Math.log(lane.bytes());
                    plot.tick(x, Integer.bitCount(lane.bytes()) == 1 ? Units.size(lane.bytes()) : "");
                    plot.add(lane.peer(), x, Metric.RATE.of(slices).median() * lane.bytes());
                }
            });
        }
        return plot;
    }
}
