package io.pigeonhole.bench.job;

import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.SharedWords;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;

/** Repeats an operation in which every rank takes part, in batches, as {@code mpi.c} does. The result is a mean. */
final class Lockstep implements Job {
    /** No rank can finish it before the leader has begun it. */
    @FunctionalInterface
    interface Operation {
        void run() throws IOException;
    }

    private final Site site;
    private final int batch;
    private final Operation operation;
    private final SharedWords lastBatch;
    private long batches;

    Lockstep(Site site, int batch, Operation operation) throws IOException {
        this.site = site;
        this.batch = batch;
        this.operation = operation;
        this.lastBatch = new SharedWords(site.directory.resolve("last-batch"));
    }

    @Override
    public Reading run(long nanos) throws IOException {
        long before = batches;
        Meter meter = Meter.startTogether(site);
        do {
            batches++;
            if (site.leads() && meter.elapsed() >= nanos) {
                lastBatch.putRelease(0, batches);
            }
            step();
        } while (lastBatch.getAcquire(0) != batches);
        return meter.stop(site.leads() ? (batches - before) * batch : 0);
    }

    private void step() throws IOException {
        for (int i = 0; i < batch; i++) {
            operation.run();
        }
    }
}
