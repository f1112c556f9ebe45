package io.pigeonhole.bench.report;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.bench.report.Target.Bound;
import io.pigeonhole.bench.report.Target.Kind;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Sizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A figure that is measured at every size: its table, its rows of CSV, and its targets. */
enum Sweep {
    ROUND_TRIP_MEDIAN("Round trip, median", "rtt", Metric.MEDIAN, new Bound(Kind.RATIO_AT_MOST, 1.05)),
    ROUND_TRIP_P99("Round trip, p99", "rtt", Metric.P99, new Bound(Kind.RATIO_AT_MOST, 0.95)),
    CALL_MEDIAN("Call, median", "calls", Metric.MEDIAN, new Bound(Kind.RATIO_AT_MOST, 0.85)),
    CALL_P99("Call, p99", "calls", Metric.P99, new Bound(Kind.RATIO_AT_MOST, 0.8)),
    TOPIC_BROADCAST(
            "Two topics against Agrona's broadcast",
            "topic-broadcast",
            Metric.MEDIAN,
            new Bound(Kind.RATIO_AT_MOST, 0.85)),
    TOPIC_MEDIAN("Two topics, round trip", "topic-rtt", Metric.MEDIAN, new Bound(Kind.RATIO_AT_MOST, 1)),
    TOPIC_STREAM("Lossless topic", "topic-stream", Metric.RATE, new Bound(Kind.RATIO_AT_LEAST, 1.2)),
    TOPIC_FOUR("Lossless topic, four subscribers", "topic-four", Metric.RATE, new Bound(Kind.RATIO_AT_LEAST, 1.2)),
    STREAM("Stream", "stream", Metric.RATE, new Bound(Kind.RATIO_AT_LEAST, 1.1));

    static final String CSV_HEADINGS =
            "jdk,figure,bytes,against,ratio,lower_quartile,upper_quartile,ours,theirs,peer\n";

    /** In the column {@code against}, where other rows have a baseline's label. */
    static final String BEST_PEER = "best peer";

    private static final Bound SLOWEST_STREAM = new Bound(Kind.RATIO_AT_LEAST, 0.9);

    final String label;
    final String scenario;
    private final Metric metric;

    @SuppressWarnings("ImmutableEnumChecker") // a record of an enum and a number
    private final Bound bound;

    Sweep(String label, String scenario, Metric metric, Bound bound) {
        this.label = label;
        this.scenario = scenario;
        this.metric = metric;
        this.bound = bound;
    }

    String better() {
        return metric == Metric.RATE ? "higher is better" : "lower is better";
    }

    /** Rows under {@link Target#HEADINGS}. A target is judged only if all of its sizes ran. */
    List<List<String>> targets(Result result) {
        List<Comparison> all = withBestPeers(result);
        List<List<String>> rows = new ArrayList<>();
        for (List<Integer> sizes : List.of(Sizes.TARGETED, Sizes.BETWEEN)) {
            List<Comparison> ran = at(sizes, all);
            if (!ran.isEmpty()) {
                String bytes =
                        ran.stream().map(each -> "" + each.lane().bytes()).collect(joining(", "));
                rows.add(target("mean of " + bytes + " B", mean(ran), bound, ran.size() == sizes.size()));
            }
        }
        if (this == STREAM) {
            List<Integer> sizes = Stream.concat(Sizes.TARGETED.stream(), Sizes.BETWEEN.stream())
                    .toList();
            List<Comparison> ran = at(sizes, all);
            ran.stream()
                    .min(Comparator.comparingDouble(Comparison::ratio))
                    .ifPresent(worst -> rows.add(target(
                            "worst of those sizes (" + Units.size(worst.lane().bytes()) + ")",
                            worst.ratio(),
                            SLOWEST_STREAM,
                            ran.size() == sizes.size())));
        }
        return rows;
    }

    String table(Result result) {
        List<Comparison> baselines = withBaselines(result);
        List<String> labels = baselines.stream()
                .map(each -> each.other().baseline())
                .distinct()
                .toList();
        List<String> headings = new ArrayList<>(List.of("Size", "Ours", "Best peer", "Theirs", "Ratio (quartiles)"));
        labels.forEach(baseline -> headings.add("Ours over " + baseline));
        Table table = new Table(headings);
        for (Lane lane : Comparison.ourLanes(result)) {
            Optional<Comparison> best = Comparison.withBestPeer(result, metric, lane);
            List<String> row = new ArrayList<>(List.of(
                    Units.size(lane.bytes()),
                    metric.format(result.series(metric, lane).median()),
                    best.map(each -> each.other().label()).orElse("-"),
                    best.map(each -> metric.format(each.theirs().median())).orElse("-"),
                    best.map(Comparison::spread).orElse("-")));
            Comparison.withBaselines(result, metric, lane).forEach(each -> row.add(each.spread()));
            table.add(row);
        }
        for (List<Integer> sizes : List.of(Sizes.TARGETED, Sizes.BETWEEN)) {
            String name = sizes.equals(Sizes.TARGETED) ? "Mean, targeted" : "Mean, between";
            List<String> row = new ArrayList<>(List.of(name, "", "", "", meanCell(at(sizes, withBestPeers(result)))));
            for (String baseline : labels) {
                row.add(meanCell(at(sizes, baselines).stream()
                        .filter(each -> each.other().baseline().equals(baseline))
                        .toList()));
            }
            if (Comparison.ourLanes(result).stream().anyMatch(lane -> sizes.contains(lane.bytes()))) {
                table.add(row);
            }
        }
        return "\n### %s (%s)\n\n%s".formatted(label, better(), table);
    }

    /** Times are in nanoseconds, and rates in messages a second. */
    String csv(Result result) {
        return Stream.concat(withBestPeers(result).stream(), withBaselines(result).stream())
                .map(each -> "%d,%s,%d,%s,%.4f,%.4f,%.4f,%.1f,%.1f,%s\n"
                        .formatted(
                                Runtime.version().feature(),
                                name(),
                                each.lane().bytes(),
                                each.other().isBaseline() ? each.other().baseline() : BEST_PEER,
                                each.ratio(),
                                each.ratios().quantile(0.25),
                                each.ratios().quantile(0.75),
                                each.ours().median(),
                                each.theirs().median(),
                                each.other().peer()))
                .collect(joining());
    }

    private List<Comparison> withBestPeers(Result result) {
        return Comparison.ourLanes(result).stream()
                .flatMap(lane -> Comparison.withBestPeer(result, metric, lane).stream())
                .toList();
    }

    private List<Comparison> withBaselines(Result result) {
        return Comparison.ourLanes(result).stream()
                .flatMap(lane -> Comparison.withBaselines(result, metric, lane).stream())
                .toList();
    }

    private List<String> target(String what, double ratio, Bound limit, boolean complete) {
        String verdict = !complete ? "sizes missing" : limit.admits(ratio) ? "met" : "**missed**";
        return List.of(
                label + ", " + what, "", BEST_PEER, "", "%.2f".formatted(ratio), limit.describe(metric), verdict);
    }

    private static List<Comparison> at(Collection<Integer> sizes, List<Comparison> all) {
        return all.stream().filter(each -> sizes.contains(each.lane().bytes())).toList();
    }

    private static String meanCell(List<Comparison> comparisons) {
        return comparisons.isEmpty() ? "-" : "%.2f".formatted(mean(comparisons));
    }

    /** Geometric, so that a ratio of 2 and one of a half cancel out. */
    private static double mean(List<Comparison> comparisons) {
        return Math.exp(comparisons.stream()
                .mapToDouble(each -> Math.log(each.ratio()))
                .average()
                .orElseThrow());
    }
}
