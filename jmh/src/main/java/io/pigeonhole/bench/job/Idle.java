package io.pigeonhole.bench.job;

import io.pigeonhole.bench.transport.Link;
import io.pigeonhole.bench.transport.Transport;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Reading;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One message at the end of a silent slice. The receiver reports the CPU time of all the threads of its JVM. */
final class Idle {
    private Idle() {}

    static Job sender(Transport transport, Link link) throws IOException {
        Source source = new Source(transport.outlets(link).get(0), link, 0);
        return nanos -> {
            link.site().meet();
            Meter meter = Meter.startTogether(link.site());
            TimeUnit.NANOSECONDS.sleep(nanos);
            source.send(true);
            return meter.stop(0);
        };
    }

    static Job receiver(Transport transport, Link link) throws IOException {
        Sink sink = new Sink(transport, link);
        return nanos -> {
            link.site().meet(); // so that the sink's own meeting is short
            Map<Path, Long> before = cpuNanosByThread();
            Reading reading = sink.run(nanos);
            return reading.withCpu(cpuNanosByThread().entrySet().stream()
                    .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
                    .sum());
        };
    }

    /** The JDK's figure for a process comes in ticks of 10 ms, which is all that a slice should use. */
    private static Map<Path, Long> cpuNanosByThread() throws IOException {
        Map<Path, Long> nanos = new HashMap<>();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path thread : threads) {
                try {
                    String statistics = Files.readString(thread.resolve("schedstat"));
                    nanos.put(thread, Long.parseLong(statistics.substring(0, statistics.indexOf(' '))));
                } catch (NoSuchFileException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        }
        return nanos;
    }
}
