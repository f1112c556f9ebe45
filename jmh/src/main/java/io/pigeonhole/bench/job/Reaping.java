package io.pigeonhole.bench.job;

import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.Request;
import java.nio.file.Path;
import java.time.Duration;

/** A group of one rank with many receives outstanding, of which the ten that were posted last finish in turn. */
public final class Reaping implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int ACTIVE = 10;
    private static final int BATCH = 64;

    private final Group group;
    private final Request[] active = new Request[ACTIVE];
    private final byte[] bytes = new byte[Long.BYTES];
    private int next;

    public Reaping(Path directory, int outstanding) {
        group = Group.join(directory, 0, 1);
        for (int tag = outstanding - 1; tag >= 0; tag--) {
            Request request = group.request().startReceive(0, tag, bytes, 0, bytes.length);
            if (tag < ACTIVE) {
                active[tag] = request;
            }
        }
    }

    static Job open(Site site, int outstanding) {
        Reaping reaping = new Reaping(site.directory.resolve("group"), outstanding);
        return nanos -> {
            Meter meter = new Meter();
            long reaped = 0;
            do {
                reaping.step();
                reaped += BATCH;
            } while (meter.elapsed() < nanos);
            return meter.stop(reaped);
        };
    }

    /** Finishes a receive by a send, reaps it from among all that are outstanding, and posts it again. */
    public void reapOne() {
        int tag = next;
        next = (tag + 1) % ACTIVE;
        group.send(0, tag, bytes, 0, bytes.length);
        if (group.awaitAny(PATIENCE) != active[tag]) {
            throw new IllegalStateException("the receive for tag " + tag + " was not the one to finish");
        }
        active[tag].startReceive(0, tag, bytes, 0, bytes.length);
    }

    @Override
    public void close() {
        group.close();
    }

    private void step() {
        for (int i = 0; i < BATCH; i++) {
            reapOne();
        }
    }
}
