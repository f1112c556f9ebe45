package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of our lanes against another lane of the same rounds. */
record Comparison(Metric metric, Lane lane, Lane other, Series ours, Series theirs) {
    private static final Set<Peer> SWEPT = Set.of(
            Peer.PIGEONHOLE,
            Peer.PIGEONHOLE_CALL,
            Peer.PIGEONHOLE_TOPIC,
            Peer.PIGEONHOLE_TOPIC_LOSSLESS,
            Peer.PIGEONHOLE_TOPIC_FOUR);

    static Comparison of(Result result, Metric metric, Lane lane, Lane other) {
        return new Comparison(metric, lane, other, result.series(metric, lane), result.series(metric, other));
    }

    /** Against the best peer at the lane's size, if any peer ran. */
    static Optional<Comparison> withBestPeer(Result result, Metric metric, Lane lane) {
        return result.hardest(
                        metric,
                        result.series(metric, lane),
                        other -> other.peer().isRival() && other.bytes() == lane.bytes())
                .map(other -> of(result, metric, lane, other));
    }

    static List<Comparison> withBaselines(Result result, Metric metric, Lane lane) {
        return result.slices.keySet().stream()
                .filter(other -> other.isBaseline() && other.withBaseline("").equals(lane))
                .map(other -> of(result, metric, lane, other))
                .toList();
    }

    /** This build's lanes with default options, in the order of their sizes. */
    static List<Lane> ourLanes(Result result) {
        return result.slices.keySet().stream()
                .filter(lane -> SWEPT.contains(lane.peer()) && !lane.isBaseline())
                .toList();
    }

    Series ratios() {
        return ours.over(theirs);
    }

    double ratio() {
        return ratios().median();
    }

    String spread() {
        return "%.2f (%.2f to %.2f)".formatted(ratio(), ratios().quantile(0.25), ratios().quantile(0.75));
    }
}
