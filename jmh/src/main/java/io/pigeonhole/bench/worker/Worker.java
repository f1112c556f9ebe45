package io.pigeonhole.bench.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A measuring process: {@code Worker DIRECTORY RANK RANKS CPUS LANE...}. It opens its lanes, and sends its rank to the
 * socket {@code DIRECTORY/control}. Each line that it then reads is a round: the length of a slice in nanoseconds, and
 * the numbers of the lanes in their order. It answers with a {@link Reading} for each, and its JIT's milliseconds so far.
 */
public final class Worker {
    private Worker() {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        dieWithParent();
        Path directory = Path.of(args[0]);
        int rank = Integer.parseInt(args[1]);
        List<Job> jobs = new ArrayList<>();
        for (int i = 4; i < args.length; i++) {
            Site site = new Site(Site.directoryOf(directory, jobs.size()), rank, Integer.parseInt(args[2]));
            jobs.add(LaneLoader.open(Lane.parse(args[i]), site));
        }
        pinThisThread(args[3]);
        try (SocketChannel control = SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve("control")))) {
            BufferedReader in = new BufferedReader(Channels.newReader(control, UTF_8));
            PrintWriter out = new PrintWriter(Channels.newWriter(control, UTF_8), true);
            out.println(rank);
            for (String round = in.readLine(); round != null; round = in.readLine()) {
                out.println(run(jobs, round.split(" ", -1)));
            }
        }
        System.exit(0);
    }

    private static String run(List<Job> jobs, String[] round) throws Exception {
        List<Reading> readings = new ArrayList<>();
        for (int i = 1; i < round.length; i++) {
            readings.add(jobs.get(Integer.parseInt(round[i])).run(Long.parseLong(round[0])));
        }
        StringBuilder answer = new StringBuilder();
        readings.forEach(reading -> answer.append(reading.toLine()).append('\n'));
        return answer.append(ManagementFactory.getCompilationMXBean().getTotalCompilationTime())
                .toString();
    }

    /** A JVM started on one core would choose another collector, and its compilers would share that core. */
    private static void pinThisThread(String cpus) throws IOException, InterruptedException {
        Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
        Process taskset = new ProcessBuilder("taskset", "-pc", cpus, thread.toString())
                .inheritIO()
                .start();
        if (taskset.waitFor() != 0) {
            throw new IllegalStateException("taskset could not pin to CPU " + cpus + "; choose others with --cpus");
        }
    }

    private static void dieWithParent() {
        Thread watcher = new Thread(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().halt(1);
        });
        watcher.setDaemon(true);
        watcher.start();
    }
}
