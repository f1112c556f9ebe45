package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What a scenario measured: for each lane, a slice from each round. */
public final class Result {
    final String name;
    final String description;
    final List<String> notes = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final Set<String> settings = new LinkedHashSet<>();
    final Map<Lane, List<Slice>> slices = new LinkedHashMap<>();
    private @Nullable String failure;

    public Result(String name, String description) {
        this.name = name;
        this.description = description;
    }

    public static Result failed(String name, String description, String reason) {
        Result result = new Result(name, description);
        result.failure = reason;
        return result;
    }

    public Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    public void add(Lane lane, Slice slice) {
        slices.computeIfAbsent(lane, unused -> new ArrayList<>()).add(slice);
    }

    public void note(String sentence) {
        notes.add(sentence);
    }

    /** A note that the summary shows too. */
    public void warn(String sentence) {
        note(sentence);
        warnings.add(sentence);
    }

    /** A setting as a running lane found it. */
    public void setting(String sentence) {
        settings.add(sentence);
    }

    Series series(Metric metric, Lane lane) {
        return metric.of(Objects.requireNonNull(slices.get(lane)));
    }

    /** Of the chosen lanes, the one that our series does worst against. A baseline is never chosen. */
    Optional<Lane> hardest(Metric metric, Series ours, Predicate<Lane> chosen) {
        Comparator<Lane> byRatio = Comparator.comparingDouble(
                lane -> ours.over(series(metric, lane)).median());
        return slices.keySet().stream()
                .filter(lane -> !lane.isBaseline() && chosen.test(lane))
                .max(metric == Metric.RATE ? byRatio.reversed() : byRatio);
    }

    /** The best of the chosen lanes in each round, if there is such a lane. A baseline is never chosen. */
    Optional<Series> best(Metric metric, Predicate<Lane> chosen) {
        return slices.entrySet().stream()
                .filter(lane -> !lane.getKey().isBaseline() && chosen.test(lane.getKey()))
                .map(lane -> metric.of(lane.getValue()))
                .reduce((a, b) -> a.with(b, metric::better));
    }

    /** The latencies of all rounds together. */
    static Histogram pooled(List<Slice> slices) {
        Histogram pooled = Percentiles.newHistogram();
        slices.stream()
                .flatMap(slice -> Optional.ofNullable(slice.timed().latencies()).stream())
                .forEach(pooled::add);
        return pooled;
    }
}
