package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;

/** Sends one message after another, as fast as there is room, and looks at the clock once a batch. */
final class Stream implements Job {
    private final Site site;
    private final Source source;
    private final int batch;

    Stream(Transport transport, Link link) throws IOException {
        this.site = link.site();
        this.source = new Source(transport.outlets(link).get(0), link, 0);
        this.batch = batchOf(link.bytes());
    }

    /** Long enough to hide the clock, and short enough that the method that runs it is soon called often. */
    static int batchOf(int bytes) {
        return Math.max(1, Math.min(256, (64 << 10) / bytes));
    }

    @Override
    public Reading run(long nanos) throws IOException {
        Meter meter = Meter.startTogether(site);
        do {
            step();
        } while (meter.elapsed() < nanos);
        source.send(true);
        return meter.stop(0);
    }

    private void step() throws IOException {
        for (int i = 0; i < batch; i++) {
            source.send(false);
        }
    }
}
