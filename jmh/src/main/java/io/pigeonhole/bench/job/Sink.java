package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transport.Inlet;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;

/** The far end of a stream. It times the slice, from before the first message is sent until the last is checked. */
final class Sink implements Job {
    private final Site site;
    private final Check check;
    private final Inlet inlet;

    Sink(Transport transport, Link link) throws IOException {
        this.site = link.site();
        this.check = Check.ofStream(link);
        this.inlet = transport.inlet(link, check);
    }

    @Override
    public Reading run(long nanos) throws IOException {
        long before = check.messages();
        check.beginSlice();
        Meter meter = Meter.startTogether(site);
        while (!check.isSliceOver()) {
            step();
        }
        return meter.stop(check.messages() - before);
    }

    private void step() throws IOException {
        if (inlet.poll() == 0) {
            Thread.onSpinWait();
        }
    }
}
