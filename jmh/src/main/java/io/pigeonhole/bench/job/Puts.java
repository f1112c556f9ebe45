package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Check;
import io.pigeonhole.bench.transport.Payload;
import io.pigeonhole.bench.transport.Windows;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Reading;
import io.pigeonhole.bench.worker.SharedWords;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Puts a payload into each cell of another process's memory in turn. That process looks only after the slice. */
final class Puts implements Job {
    private final Site site;
    private final Payload payload;
    private final int cells;
    private final IntConsumer put;
    private long slices;

    private Puts(Lane lane, Site site, Payload payload, IntConsumer put) {
        this.site = site;
        this.payload = payload;
        this.cells = lane.amount();
        this.put = put;
    }

    static Job open(Lane lane, Site site) throws IOException {
        Path file = site.directory.resolve("target");
        int bytes = lane.bytes();
        int size = lane.amount() * bytes;
        Payload payload = new Payload(bytes);
        if (lane.peer() == Peer.PLAIN_COPY) {
            ByteBuffer memory = SharedWords.map(file, size);
            return site.leads()
                    ? new Puts(lane, site, payload, offset -> memory.put(offset, payload.buffer, 0, bytes))
                    : owner(site, bytes, () -> memory);
        }
        if (site.leads()) {
            Window window = Windows.open(site, file);
            return new Puts(lane, site, payload, offset -> window.put(offset, payload.buffer, 0, bytes));
        }
        Window window = Windows.own(site, file, size);
        return owner(site, bytes, () -> window.view(0, size));
    }

    @Override
    public Reading run(long nanos) {
        payload.stamp(++slices, 0, true);
        Meter meter = Meter.startTogether(site);
        long puts = 0;
        do {
            step();
            puts += cells;
        } while (meter.elapsed() < nanos);
        Reading reading = meter.stop(puts);
        site.meet();
        return reading;
    }

    private void step() {
        for (int i = 0; i < cells; i++) {
            put.accept(i * payload.length);
        }
    }

    private static Job owner(Site site, int bytes, Supplier<ByteBuffer> memory) {
        Check check = Check.ofOneSize(bytes, () -> {});
        return nanos -> {
            Meter meter = Meter.startTogether(site);
            site.meet();
            Reading reading = meter.stop(0);
            ByteBuffer cells = memory.get();
            check.message(ByteBuffer::getLong, cells, cells.capacity() - bytes, bytes);
            return reading;
        };
    }
}
