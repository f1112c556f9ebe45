package io.pigeonhole.bench.transport;

import java.io.IOException;

/** A transport that can send several messages as one. */
public interface Batching extends Transport {
    int MESSAGES = 16;

    /** Opens the sending end, in place of {@link #outlets}. */
    BatchOutlet batchOutlet(Link link) throws IOException;

    @FunctionalInterface
    interface BatchOutlet {
        /** Sends all {@link #MESSAGES} payloads, or none and returns false if there is no room. */
        boolean trySend(Payload[] payloads);
    }
}
