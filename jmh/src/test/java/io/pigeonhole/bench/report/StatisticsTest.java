package io.pigeonhole.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Sizes;
import io.pigeonhole.bench.worker.Work;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Test
    void quantilesInterpolateAndSkipDroppedRounds() {
        Series series = new Series(4, Series.DROPPED, 1, 3, 2);
        assertEquals(4, series.rounds());
        assertEquals(1.75, series.quantile(0.25));
        assertEquals(2.5, series.median());
        assertEquals(4, series.quantile(1));
    }

    @Test
    void aMedianFallsBetweenTheTicksOfACoarseClock() {
        Histogram times = Percentiles.newHistogram();
        times.recordValueWithCount(190, 40);
        times.recordValueWithCount(200, 60);
        assertEquals(195 + 10 / 6.0, Percentiles.of(times, 50), 0.02);
    }

    @Test
    void aRatioIsTakenInEachRoundAgainstTheBestPeer() {
        Result result = new Result("batches", "");
        add(result, Work.STREAM, Peer.PIGEONHOLE_BATCHES, 100, 100, 300);
        add(result, Work.STREAM, Peer.AERON, 120, 900, 240);
        add(result, Work.STREAM, Peer.AGRONA_ONE_TO_ONE, 900, 150, 900);
        add(result, Work.STREAM, Peer.PIGEONHOLE, 1, 1, 1);
        assertEquals(
                List.of("10 M/s", "best peer", "4.17 M/s", "1.20 (1.00 to 5.10), n=3", "at least 2", "**missed**"),
                row(result, "32 B stream in batches"));
    }

    @Test
    void aSweepTakesTheGeometricMeanAgainstEachSizesBestPeerAndIgnoresBaselines() {
        Result result = new Result("stream", "");
        for (int bytes : Sizes.TARGETED) {
            Lane ours = new Lane(Work.STREAM, Peer.PIGEONHOLE, bytes, 1);
            add(result, ours, 100);
            add(result, ours.withBaseline("faster"), 1);
            add(result, new Lane(Work.STREAM, Peer.AERON, bytes, 1), bytes == 64 ? 50 : 900);
            add(result, new Lane(Work.STREAM, Peer.AGRONA_ONE_TO_ONE, bytes, 1), 200);
        }
        assertEquals(List.of("", "best peer", "", "1.52", "at least 1.1", "met"), row(result, "Stream, mean of 32"));
        assertEquals(
                List.of("", "best peer", "", "0.50", "at least 0.9", "sizes missing"), row(result, "Stream, worst"));
        assertEquals(
                List.of("10 M/s", "Aeron IPC", "20 M/s", "0.50 (0.50 to 0.50)", "0.01 (0.01 to 0.01)"),
                row(result, "64 B"));
    }

    @Test
    void onlyRoundsPlacedAlikeAreComparedWithOpenMpi() {
        Result result = new Result("group", "");
        add(result, Work.BARRIER, Peer.PIGEONHOLE_GROUP, 90, 90, 90);
        add(result, Work.LINE, Peer.BARE_LINE, 160, 160, 160);
        add(result, Work.BARRIER, Peer.OPEN_MPI, 300, 100, 300);
        add(result, Work.LINE, Peer.OPEN_MPI, 540, 170, 540);
        assertEquals(
                List.of("90 ns", "Open MPI", "100 ns", "0.90 (0.90 to 0.90), n=1", "at most 0.7", "**missed**"),
                row(result, "Two-rank barrier"));
    }

    @Test
    void allocationByTheReceiverAloneMissesTheTarget() {
        Result result = new Result("stream-8", "");
        result.add(
                new Lane(Work.STREAM, Peer.PIGEONHOLE, 8, 1),
                new Slice(List.of(new Reading(0, 1, 0), new Reading(1_000, 1, 16))));
        List<String> row = row(result, "Allocation");
        assertTrue(row.containsAll(List.of("0 + 16 B in 1,000", "**missed**")), row::toString);
    }

    private static void add(Result result, Work work, Peer peer, long... nanosEach) {
        add(result, new Lane(work, peer, 32, 1), nanosEach);
    }

    private static void add(Result result, Lane lane, long... nanosEach) {
        for (long nanos : nanosEach) {
            result.add(lane, new Slice(List.of(new Reading(1, nanos, 0))));
        }
    }

    private static List<String> row(Result result, String work) {
        Report report = new Report(List.of());
        report.add(result);
        String line = report.summary()
                .lines()
                .filter(text -> text.startsWith("| " + work))
                .findFirst()
                .orElseThrow();
        return Arrays.stream(line.split("\\|")).skip(2).map(String::strip).toList();
    }
}
