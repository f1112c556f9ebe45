package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The far end of a round trip. It replies from inside the handler, so no transport's tidying delays the reply. */
final class Echo implements Job {
    private final Site site;
    private final Duplex duplex;

    Echo(Transport transport, Site site, int bytes) throws IOException {
        this.site = site;
        this.duplex = new Duplex(transport, site, bytes, this::reply);
    }

    @Override
    public Reading run(long nanos) throws IOException {
        duplex.check.beginSlice();
        Meter meter = Meter.startTogether(site);
        while (!duplex.check.isSliceOver()) {
            step();
        }
        return meter.stop(0);
    }

    private void step() throws IOException {
        duplex.awaitMessage();
    }

    private void reply() {
        try {
            duplex.source.send(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
