package io.pigeonhole.bench.transport;

import io.pigeonhole.Batch;
import io.pigeonhole.Sender;
import java.util.List;

/** A mailbox whose sender sends batches. It is a class apart, so that a baseline without batches can run the rest. */
final class PigeonholeBatches implements Batching {
    private final Pigeonhole plain = new Pigeonhole(0, null);

    @Override
    public BatchOutlet batchOutlet(Link link) {
        Sender sender = plain.open(link).sender();
        int bytes = MESSAGES * link.bytes();
        return payloads -> {
            Batch batch = sender.tryBatch(MESSAGES, bytes);
            if (batch == null) {
                return false;
            }
            for (Payload payload : payloads) {
                batch.add(0, payload.buffer, 0, payload.length);
            }
            batch.commit();
            return true;
        };
    }

    @Override
    public List<Outlet> outlets(Link link) {
        return plain.outlets(link);
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        return plain.inlet(link, check);
    }
}
