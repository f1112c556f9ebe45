package io.pigeonhole.bench.job;

import io.pigeonhole.bench.report.Percentiles;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;
import org.HdrHistogram.Histogram;

/** Times round trips, one in flight. The clock's own cost would pull every ratio towards 1, so it is taken off. */
final class RoundTrip implements Job {
    private static final int CLOCK_SAMPLES = 2_000;

    private final Site site;
    private final Duplex duplex;

    RoundTrip(Transport transport, Site site, int bytes) throws IOException {
        this.site = site;
        this.duplex = new Duplex(transport, site, bytes, () -> {});
    }

    @Override
    public Reading run(long nanos) throws IOException {
        long clock = clockCost();
        Histogram latencies = Percentiles.newHistogram();
        Meter meter = Meter.startTogether(site);
        long now;
        do {
            now = step(latencies, clock, false);
        } while (now - meter.start < nanos);
        step(latencies, clock, true);
        return meter.stop(latencies.getTotalCount()).withLatencies(latencies, clock);
    }

    private long step(Histogram latencies, long clock, boolean last) throws IOException {
        long start = System.nanoTime();
        duplex.source.send(last);
        duplex.awaitMessage();
        long end = System.nanoTime();
        latencies.recordValue(Math.max(0, end - start - clock));
        return end;
    }

    private static long clockCost() {
        Histogram intervals = Percentiles.newHistogram();
        for (int i = 0; i < CLOCK_SAMPLES; i++) {
            intervals.recordValue(stepEmpty());
        }
        return Math.round(Percentiles.of(intervals, 50));
    }

    private static long stepEmpty() {
        long start = System.nanoTime();
        return System.nanoTime() - start;
    }
}
