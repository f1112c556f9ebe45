package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The ratios that are in no sweep: other streams against each peer, and our other lanes against the baselines. */
final class OtherRatios {
    private OtherRatios() {}

    /** A section of Markdown, or nothing if there are no such ratios. */
    static String table(Collection<Result> results) {
        List<List<String>> rows = new ArrayList<>();
        for (Result result : results) {
            boolean swept = Arrays.stream(Sweep.values()).anyMatch(sweep -> sweep.scenario.equals(result.name));
            for (Lane lane : result.slices.keySet()) {
                if (lane.peer().isOurs() && !lane.isBaseline() && !(swept && lane.peer() == Peer.PIGEONHOLE)) {
                    comparisons(result, lane).forEach(comparison -> rows.add(row(result, comparison)));
                }
            }
        }
        Table table =
                new Table(List.of("Scenario", "Lane", "Figure", "Ours", "Against", "Theirs", "Ratio (quartiles)"));
        rows.forEach(table::add);
        return rows.isEmpty() ? "" : "\n### Other ratios\n\n" + table;
    }

    private static List<Comparison> comparisons(Result result, Lane lane) {
        Metric metric = switch (lane.work()) {
            case ROUND_TRIP, PACED -> Metric.MEDIAN;
            case STREAM, MIXED_STREAM, MANY_SENDERS -> Metric.RATE;
            default -> Metric.MEAN;
        };
        List<Comparison> comparisons = new ArrayList<>();
        if (lane.peer() == Peer.PIGEONHOLE_BATCHES
                || lane.work() == Work.MIXED_STREAM
                || lane.work() == Work.MANY_SENDERS) {
            result.slices.keySet().stream()
                    .filter(other -> other.peer().isRival())
                    .forEach(other -> comparisons.add(Comparison.of(result, metric, lane, other)));
        }
        comparisons.addAll(Comparison.withBaselines(result, metric, lane));
        return comparisons;
    }

    private static List<String> row(Result result, Comparison comparison) {
        Metric metric = comparison.metric();
        return List.of(
                result.name,
                comparison.lane().label(),
                Details.workOf(comparison.lane()) + ", " + metric.label,
                metric.format(comparison.ours().median()),
                comparison.other().label(),
                metric.format(comparison.theirs().median()),
                comparison.spread());
    }
}
