package io.pigeonhole.bench.job;

import io.pigeonhole.bench.report.Percentiles;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;
import org.HdrHistogram.Histogram;

/** Offers messages at a fixed rate, and times each reply from when its message was due, so no stall is omitted. */
final class Paced implements Job {
    private final Site site;
    private final Duplex duplex;
    private final long interval;
    private Histogram latencies = Percentiles.newHistogram();
    private long start;
    private long sent;
    private long received;

    Paced(Transport transport, Site site, int bytes, int perSecond) throws IOException {
        this.site = site;
        this.interval = 1_000_000_000 / perSecond;
        this.duplex = new Duplex(transport, site, bytes, this::record);
    }

    @Override
    public Reading run(long nanos) throws IOException {
        long messages = Math.max(1, nanos / interval);
        latencies = Percentiles.newHistogram();
        sent = 0;
        received = 0;
        Meter meter = Meter.startTogether(site);
        start = meter.start;
        while (received < messages) {
            step(messages);
        }
        return meter.stop(messages).withLatencies(latencies, 0);
    }

    private void step(long messages) throws IOException {
        if (sent < messages && lateness(sent) >= 0 && duplex.source.trySend(sent == messages - 1)) {
            sent++;
        }
        duplex.inlet.poll();
    }

    private void record() {
        latencies.recordValue(lateness(received++));
    }

    private long lateness(long message) {
        return System.nanoTime() - start - message * interval;
    }
}
