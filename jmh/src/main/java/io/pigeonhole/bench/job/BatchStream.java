package io.pigeonhole.bench.job;

import static io.pigeonhole.bench.transport.Batching.MESSAGES;

import io.pigeonhole.bench.transport.Batching;
import io.pigeonhole.bench.transport.Batching.BatchOutlet;
import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;

/** A stream in batches. Two sets of payloads take turns, so that each is stamped well ahead, as in {@link Source}. */
final class BatchStream implements Job {
    private static final int BATCHES_A_STEP = 16;

    private final Site site;
    private final BatchOutlet outlet;
    private final Payload[][] sets = new Payload[2][MESSAGES];
    private long batches;

    BatchStream(Batching transport, Link link) throws IOException {
        this.site = link.site();
        this.outlet = transport.batchOutlet(link);
        for (int set = 0; set < sets.length; set++) {
            for (int i = 0; i < MESSAGES; i++) {
                sets[set][i] = new Payload(link.bytes());
            }
            stamp(sets[set], set);
        }
    }

    @Override
    public Reading run(long nanos) {
        Meter meter = Meter.startTogether(site);
        do {
            step();
        } while (meter.elapsed() < nanos);
        next()[MESSAGES - 1].stamp((batches + 1) * MESSAGES, 0, true);
        send();
        return meter.stop(0);
    }

    private void step() {
        for (int i = 0; i < BATCHES_A_STEP; i++) {
            send();
        }
    }

    private void send() {
        Payload[] payloads = next();
        while (!outlet.trySend(payloads)) {
            Thread.onSpinWait();
        }
        stamp(payloads, batches++ + sets.length);
    }

    private Payload[] next() {
        return sets[(int) batches & 1];
    }

    private static void stamp(Payload[] payloads, long batch) {
        for (int i = 0; i < MESSAGES; i++) {
            payloads[i].stamp(batch * MESSAGES + i + 1, 0, false);
        }
    }
}
