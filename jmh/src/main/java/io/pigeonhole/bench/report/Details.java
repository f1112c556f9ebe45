package io.pigeonhole.bench.report;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Work;
import java.util.List;
import java.util.function.BiFunction;

/** Every lane's figures: a table for each scenario, and a line of CSV for each slice. */
final class Details {
    static final String CSV_HEADINGS = "scenario,work,peer,bytes,amount,round,operations,nanos,median_nanos,p99_nanos,"
            + "clock_nanos,cpu_nanos,allocated_by_leader,allocated_by_others,baseline\n";

    private record Column(String heading, BiFunction<Lane, List<Slice>, String> cell) {}

    private static final Column PEER = new Column("Peer", (lane, slices) -> lane.label());
    private static final Column SIZE = new Column("Size", (lane, slices) -> Units.size(lane.bytes()));
    private static final Column WORK = new Column("Work", (lane, slices) -> workOf(lane));
    private static final Column BANDWIDTH = new Column(
            "bandwidth",
            (lane, slices) -> Units.bandwidth(Metric.RATE.of(slices).median() * lane.bytes()));
    private static final Column CLOCK = new Column(
            "clock taken off",
            (lane, slices) ->
                    Units.time((double) slices.get(slices.size() / 2).timed().clockNanos()));
    private static final Column ALLOCATED = new Column(
            "allocated",
            (lane, slices) ->
                    lane.peer() == Peer.OPEN_MPI ? "" : Allocation.of(slices).toString());

    private Details() {}

    static String table(Result result) {
        List<Column> columns =
                columnsFor(result.slices.keySet().iterator().next().work());
        Table table = new Table(columns.stream().map(Column::heading).toList());
        result.slices.forEach((lane, slices) -> table.add(columns.stream()
                .map(column -> column.cell().apply(lane, slices))
                .toList()));
        return table.toString();
    }

    static String csv(Result result) {
        StringBuilder csv = new StringBuilder();
        result.slices.forEach((lane, slices) -> {
            for (int round = 0; round < slices.size(); round++) {
                Slice slice = slices.get(round);
                Reading timed = slice.timed();
                csv.append("%s,%s,%s,%d,%d,%d,%d,%d,%s,%s,%d,%d,%d,%d,%s\n"
                        .formatted(
                                result.name,
                                lane.work(),
                                lane.peer(),
                                lane.bytes(),
                                lane.amount(),
                                round,
                                timed.operations(),
                                timed.nanos(),
                                timed.latencies() == null ? "" : "%.1f".formatted(slice.percentile(50)),
                                timed.latencies() == null ? "" : "%.1f".formatted(slice.percentile(99)),
                                timed.clockNanos(),
                                timed.cpuNanos(),
                                slice.allocatedByLeader(),
                                slice.allocatedByOthers(),
                                lane.baseline()));
            }
        });
        return csv.toString();
    }

    private static List<Column> columnsFor(Work work) {
        Column median = spread(Metric.MEDIAN);
        Column p99 = spread(Metric.P99);
        return switch (work) {
            case ROUND_TRIP -> List.of(SIZE, PEER, median, p99, pooled(99.9), pooled(99.99), CLOCK, ALLOCATED);
            case PACED -> List.of(PEER, median, p99, pooled(99.9), pooled(99.99), spread(Metric.RATE), ALLOCATED);
            case MIXED_STREAM -> List.of(PEER, spread(Metric.RATE), ALLOCATED);
            case STREAM, MANY_SENDERS -> List.of(SIZE, PEER, spread(Metric.RATE), BANDWIDTH, ALLOCATED);
            case IDLE -> List.of(PEER, spread(Metric.CPU), ALLOCATED);
            case START -> List.of(PEER, spread(Metric.DURATION));
            case PUT -> List.of(WORK, PEER, spread(Metric.MEAN), BANDWIDTH, ALLOCATED);
            default -> List.of(WORK, PEER, spread(Metric.MEAN), ALLOCATED);
        };
    }

    static String workOf(Lane lane) {
        return switch (lane.work()) {
            case PUT -> Units.size(lane.bytes()) + " put";
            case REAP -> "reap one of %,d".formatted(lane.amount());
            default -> lane.work().label;
        };
    }

    private static Column spread(Metric metric) {
        return new Column(metric.label + " (quartiles)", (lane, slices) -> {
            Series series = metric.of(slices);
            return metric.format(series.median()) + " (" + metric.format(series.quantile(0.25)) + " to "
                    + metric.format(series.quantile(0.75)) + ")";
        });
    }

    private static Column pooled(double percentile) {
        return new Column(
                "p" + percentile, (lane, slices) -> Units.time(Percentiles.of(Result.pooled(slices), percentile)));
    }
}
