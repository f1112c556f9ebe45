package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.transport.Transport.Outlet;
import java.io.IOException;

/** One sender's numbered messages. */
final class Source {
    private final Outlet outlet;
    private final Payload payload;
    private final int sender;
    private long sent;

    Source(Outlet outlet, int bytes, int sender) {
        this.outlet = outlet;
        this.payload = new Payload(bytes);
        this.sender = sender;
    }

    boolean trySend(boolean last) throws IOException {
        payload.stamp(sent + 1, sender, last);
        if (!outlet.trySend(payload)) {
            return false;
        }
        sent++;
        return true;
    }

    void send(boolean last) throws IOException {
        while (!trySend(last)) {
            Thread.onSpinWait();
        }
    }
}
