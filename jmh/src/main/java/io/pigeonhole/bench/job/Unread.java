package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transport.Inlet;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Peer;
import java.io.IOException;
import java.lang.ref.Reference;

/** What a message costs a publisher whose subscribers, if it has any, never run. */
final class Unread {
    private static final int BATCH = 256;

    private Unread() {}

    static Job publisher(Transport transport, Link link) throws IOException {
        Source source = new Source(transport.outlets(link).get(0), link, 0);
        return nanos -> {
            Meter meter = Meter.startTogether(link.site());
            long sent = 0;
            do {
                sent += step(source);
            } while (meter.elapsed() < nanos);
            return meter.stop(sent);
        };
    }

    static Job subscribers(Transport transport, Link link, Peer peer) throws IOException {
        Inlet stopped = peer == Peer.PIGEONHOLE_TOPIC_STOPPED ? transport.inlet(link, Check.ofStream(link)) : null;
        return nanos -> {
            try {
                return Meter.startTogether(link.site()).stop(0);
            } finally {
                Reference.reachabilityFence(stopped);
            }
        };
    }

    private static int step(Source source) throws IOException {
        for (int i = 0; i < BATCH; i++) {
            source.send(false);
        }
        return BATCH;
    }
}
