package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.transport.Transport.Outlet;
import io.pigeonhole.bench.worker.Sizes;
import java.io.IOException;

/**
 * One sender's numbered messages. Short ones are stamped several sends ahead: a wide load stalls on a narrow store just
 * before it, which would hold back every transport that copies in bulk.
 */
final class Source {
    private static final int SHORT = 256;
    private static final int AHEAD = 16;

    private final Outlet outlet;
    private final Payload[] payloads;
    private final int sender;
    private final boolean mixed;
    private long sent;

    Source(Outlet outlet, Link link, int sender) {
        this.outlet = outlet;
        this.payloads = new Payload[link.mixed() || link.bytes() <= SHORT ? AHEAD : 1];
        this.sender = sender;
        this.mixed = link.mixed();
        for (int i = 0; i < payloads.length; i++) {
            payloads[i] = new Payload(link.bytes());
            prepare(payloads[i], i + 1);
        }
    }

    boolean trySend(boolean last) throws IOException {
        Payload payload = payloads[(int) sent & (payloads.length - 1)];
        if (last) {
            payload.stamp(sent + 1, sender, true);
        }
        if (!outlet.trySend(payload)) {
            return false;
        }
        prepare(payload, ++sent + payloads.length);
        return true;
    }

    private void prepare(Payload payload, long sequence) {
        payload.stamp(sequence, sender, false);
        if (mixed) {
            payload.length = Sizes.mixed(sequence);
        }
    }

    void send(boolean last) throws IOException {
        while (!trySend(last)) {
            Thread.onSpinWait();
        }
    }
}
