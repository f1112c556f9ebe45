package io.pigeonhole.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.pigeonhole.bench.report.Slice;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Reading;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.DataFormatException;

/** The processes that run a set of lanes together, and sleep between rounds. {@code Worker} gives the protocol. */
final class Crew implements AutoCloseable {
    final List<Lane> lanes;
    final Path directory;
    private final int timeoutSeconds;
    private final ServerSocketChannel server;
    private final List<Process> processes = new ArrayList<>();
    private final List<SocketChannel> controls = new CopyOnWriteArrayList<>();
    private final Map<Integer, BufferedReader> answersByRank = new TreeMap<>();
    private final CompletableFuture<String> death = new CompletableFuture<>();
    private boolean answering;
    private long jitMillis;

    Crew(List<Lane> lanes, Path directory, int timeoutSeconds) throws IOException {
        this.lanes = lanes;
        this.directory = Files.createDirectory(directory);
        this.timeoutSeconds = timeoutSeconds;
        this.server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(directory.resolve("control")));
    }

    void start(List<String> command, Path log) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        var unused = process.onExit()
                .thenRun(() -> death.complete("a process ended with status " + process.exitValue() + "; see " + log));
    }

    void awaitRanks(int ranks) throws IOException, InterruptedException {
        watched(() -> {
            while (answersByRank.size() < ranks) {
                SocketChannel control = server.accept();
                controls.add(control);
                BufferedReader answers = new BufferedReader(Channels.newReader(control, UTF_8));
                answersByRank.put(Integer.valueOf(answers.readLine()), answers);
            }
            return ranks;
        });
    }

    /**
     * Runs a slice of each lane. Lanes of one size run next to each other, since they are compared. Among them the first
     * lane moves on each round, and the direction turns after each cycle.
     */
    Map<Lane, Slice> round(int number, long sliceNanos) throws IOException, InterruptedException {
        List<Lane> order = new ArrayList<>();
        for (List<Lane> sized : lanes.stream()
                .collect(groupingBy(Lane::bytes, TreeMap::new, toList()))
                .values()) {
            int count = sized.size();
            int direction = number / count % 2 == 0 ? 1 : -1;
            for (int i = 0; i < count; i++) {
                order.add(sized.get(Math.floorMod(number + direction * i, count)));
            }
        }
        StringBuilder command = new StringBuilder().append(sliceNanos);
        order.forEach(lane -> command.append(' ').append(lanes.indexOf(lane)));
        return watched(() -> {
            for (SocketChannel control : controls) {
                control.write(UTF_8.encode(command + "\n"));
            }
            return readAnswers(order);
        });
    }

    /** How long the ranks' compilers had worked at the end of the last round. */
    long jitMillis() {
        return jitMillis;
    }

    /** Lets idle processes end by themselves, so that a profiler in them can write its file. */
    @Override
    public void close() throws IOException {
        server.close();
        for (SocketChannel control : controls) {
            control.close();
        }
        for (Process process : processes) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.onExit()
                    .completeOnTimeout(process, answering ? 10 : 0, TimeUnit.SECONDS)
                    .join();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    private Map<Lane, Slice> readAnswers(List<Lane> order) throws IOException, DataFormatException {
        Map<Lane, Slice> slices = new HashMap<>();
        for (Lane lane : order) {
            List<Reading> readings = new ArrayList<>();
            for (BufferedReader answers : answersByRank.values()) {
                readings.add(Reading.parse(answers.readLine()));
            }
            slices.put(lane, new Slice(readings));
        }
        jitMillis = 0;
        for (BufferedReader answers : answersByRank.values()) {
            jitMillis += Long.parseLong(answers.readLine());
        }
        return slices;
    }

    /** Talks to the processes until that is done, one of them dies, or the time is up. */
    private <T> T watched(Callable<T> talk) throws IOException, InterruptedException {
        answering = false;
        CompletableFuture<T> outcome = new CompletableFuture<>();
        var unused = death.thenAccept(reason -> outcome.completeExceptionally(new IOException(reason)));
        Thread talker = new Thread(() -> {
            try {
                outcome.complete(talk.call());
            } catch (Exception e) {
                // A broken conversation is nearly always a death, whose log says more.
                outcome.completeExceptionally(new IOException(
                        death.completeOnTimeout(e.toString(), 10, TimeUnit.SECONDS)
                                .join(),
                        e));
            }
        });
        talker.setDaemon(true);
        talker.start();
        try {
            T answer = outcome.get(timeoutSeconds, TimeUnit.SECONDS);
            answering = true;
            return answer;
        } catch (TimeoutException e) {
            throw new IOException("it hung: no answer in " + timeoutSeconds + " s (--timeout)", e);
        } catch (ExecutionException e) {
            throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
        }
    }
}
