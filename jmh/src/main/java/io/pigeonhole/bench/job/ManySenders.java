package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.transport.Transport.Outlet;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.Site;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A thread for each sender, on the cores of the thread that runs the slice. Each yields after a batch and when it is
 * refused, so that all have turns within a slice however few the cores.
 */
final class ManySenders implements Job {
    private static final int BATCH = 1024;

    private final Site site;
    private final List<Source> sources = new ArrayList<>();
    private final ExecutorService threads;

    ManySenders(Transport transport, Link link) throws IOException {
        this.site = link.site();
        this.threads = Executors.newFixedThreadPool(link.senders());
        for (Outlet outlet : transport.outlets(link)) {
            sources.add(new Source(outlet, link, sources.size()));
        }
    }

    @Override
    public Reading run(long nanos) throws InterruptedException, ExecutionException {
        site.meet();
        long deadline = System.nanoTime() + nanos;
        List<Callable<Reading>> senders = new ArrayList<>();
        sources.forEach(source -> senders.add(() -> sendUntil(deadline, source)));
        long allocated = 0;
        for (Future<Reading> sender : threads.invokeAll(senders)) {
            allocated += sender.get().allocatedBytes();
        }
        return new Reading(0, nanos, allocated);
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static Reading sendUntil(long deadline, Source source) throws IOException {
        Meter meter = new Meter();
        while (System.nanoTime() - deadline < 0) {
            step(source);
            Thread.yield();
        }
        while (!source.trySend(true)) {
            Thread.yield();
        }
        return meter.stop(0);
    }

    private static void step(Source source) throws IOException {
        for (int i = 0; i < BATCH; i++) {
            if (!source.trySend(false)) {
                return;
            }
        }
    }
}
