package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.transport.Transport.Outlet;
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
    private long sent;

    Source(Outlet outlet, int bytes, int sender) {
        this.outlet = outlet;
        this.payloads = new Payload[bytes <= SHORT ? AHEAD : 1];
        this.sender = sender;
        for (int i = 0; i < payloads.length; i++) {
            payloads[i] = new Payload(bytes);
            payloads[i].stamp(i + 1, sender, false);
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
        payload.stamp(++sent + payloads.length, sender, false);
        return true;
    }

    void send(boolean last) throws IOException {
        while (!trySend(last)) {
            Thread.onSpinWait();
        }
    }
}
