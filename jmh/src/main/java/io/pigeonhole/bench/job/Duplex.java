package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transport.Inlet;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;

/** One end of two links, which go opposite ways. */
final class Duplex {
    final Check check;
    final Source source;
    final Inlet inlet;

    Duplex(Transport transport, Site site, int bytes, Runnable listener) throws IOException {
        Link out = new Link(site, false, bytes, 1);
        Link back = new Link(site, true, bytes, 1);
        check = Check.ofOneSize(bytes, listener);
        if (site.leads()) {
            source = new Source(transport.outlets(out).get(0), out, 0);
            inlet = transport.inlet(back, check);
        } else {
            inlet = transport.inlet(out, check);
            source = new Source(transport.outlets(back).get(0), back, 0);
        }
    }

    void awaitMessage() throws IOException {
        while (inlet.poll() == 0) {
            Thread.onSpinWait();
        }
    }
}
