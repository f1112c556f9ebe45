package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A row of the summary: one of our figures, against a rival's of the same round or else against a plain limit. */
record Target(
        String work,
        String scenario,
        Metric metric,
        Predicate<Lane> ours,
        @Nullable Rival rival,
        Bound bound) {
    static final List<String> HEADINGS =
            List.of("Work", "Ours", "Against", "Theirs", "Ratio (quartiles)", "Target", "Result");

    /** Two pairs of processes count as placed alike while their bare lines are within this factor. */
    private static final double LIKE_PLACEMENT = 1.3;

    /** The best of these lanes. */
    record Rival(String label, Predicate<Lane> lanes) {}

    enum Kind {
        RATIO_AT_MOST,
        RATIO_AT_LEAST,
        EXCESS_UNDER,
        UNDER
    }

    record Bound(Kind kind, double limit) {
        boolean admits(double value) {
            return switch (kind) {
                case RATIO_AT_MOST -> value <= limit;
                case RATIO_AT_LEAST -> value >= limit;
                case EXCESS_UNDER, UNDER -> value < limit;
            };
        }

        String describe(Metric metric) {
            return switch (kind) {
                case RATIO_AT_MOST -> "at most " + Units.digits(limit);
                case RATIO_AT_LEAST -> "at least " + Units.digits(limit);
                case EXCESS_UNDER -> "under " + metric.format(limit) + " more";
                case UNDER -> "under " + metric.format(limit);
            };
        }
    }

    List<String> row(Result result) {
        Optional<Series> our = result.best(metric, ours);
        if (our.isEmpty()) {
            return row("-", "-", "-", "FAILED");
        }
        if (rival == null) {
            double figure = our.get().median();
            return row(metric.format(figure), "", "", verdict(figure));
        }
        return result.hardest(metric, our.get(), rival.lanes())
                .map(lane -> result.series(metric, lane))
                .map(their -> compare(placedAlike(our.get(), result), placedAlike(their, result)))
                .orElse(row(metric.format(our.get().median()), "-", "-", "no peer"));
    }

    private List<String> compare(Series our, Series their) {
        if (our.rounds() == 0) {
            return row("-", "-", "-", "no rounds placed alike");
        }
        boolean excess = bound.kind() == Kind.EXCESS_UNDER;
        Series outcome = excess ? our.with(their, (a, b) -> a - b) : our.over(their);
        DoubleFunction<String> format = excess ? value -> "+" + metric.format(value) : value -> "%.2f".formatted(value);
        String spread = "%s (%s to %s), n=%d"
                .formatted(
                        format.apply(outcome.median()),
                        format.apply(outcome.quantile(0.25)),
                        format.apply(outcome.quantile(0.75)),
                        outcome.rounds());
        return row(metric.format(our.median()), metric.format(their.median()), spread, verdict(outcome.median()));
    }

    private Series placedAlike(Series series, Result result) {
        if (rival == null
                || result.slices.keySet().stream().noneMatch(rival.lanes().and(Target::isMpi))) {
            return series;
        }
        Optional<Series> java = result.best(Metric.MEAN, lane -> lane.work() == Work.LINE && !isMpi(lane));
        Optional<Series> mpi = result.best(Metric.MEAN, lane -> lane.work() == Work.LINE && isMpi(lane));
        return java.flatMap(line -> mpi.map(line::over))
                .map(ratio -> series.whereNearOne(ratio, LIKE_PLACEMENT))
                .orElseGet(Series::new);
    }

    private static boolean isMpi(Lane lane) {
        return lane.peer() == Peer.OPEN_MPI;
    }

    private String verdict(double value) {
        return bound.admits(value) ? "met" : "**missed**";
    }

    private List<String> row(String our, String their, String outcome, String verdict) {
        return List.of(work, our, rival == null ? "" : rival.label(), their, outcome, bound.describe(metric), verdict);
    }
}
