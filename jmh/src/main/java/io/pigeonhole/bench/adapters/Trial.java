package io.pigeonhole.bench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.IoUtil;

/** An engine or an adapter in a JVM of its own, which runs only when it is given one of its {@link Turns}. */
final class Trial implements AutoCloseable {
    private final String name;
    private final Process process;
    private final BufferedReader output;
    private final StringBuilder log = new StringBuilder();

    Trial(String name, int turns, String disk) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Trial.class.getName()));
        command.addAll(List.of(name, Long.toString((long) turns * Turns.MESSAGES), disk));
        this.name = name;
        this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
        this.output = process.inputReader(UTF_8);
    }

    public static void main(String[] args) throws IOException {
        new Turns().rest();
        long messages = Long.parseLong(args[1]);
        Path disk = Files.createTempDirectory(Path.of(args[2]), "adapters-");
        Path memory = Files.createTempDirectory(Mailbox.defaultDirectory(), "adapters-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            IoUtil.delete(disk.toFile(), true);
            IoUtil.delete(memory.toFile(), true);
        }));
        switch (args[0]) {
            case "journal-engine" -> JournalTrials.direct(disk, messages);
            case "journal" -> JournalTrials.adapter(memory.resolve("box"), disk, messages);
            case "bridge-engine" -> BridgeTrials.direct(memory, messages);
            default -> BridgeTrials.adapter(memory, messages);
        }
    }

    /** Runs the next turn, and returns its messages a second. */
    double turn() throws IOException {
        wake();
        for (String line; (line = output.readLine()) != null; log.append('\n').append(line)) {
            if (line.startsWith(Turns.RATE)) {
                return Double.parseDouble(line.substring(Turns.RATE.length()));
            }
        }
        throw failure();
    }

    /** Lets the trial close its files. If it has turns left, it fails. */
    @Override
    public void close() throws IOException {
        wake();
        process.getOutputStream().close();
        output.lines().forEach(line -> log.append('\n').append(line));
        if (process.onExit().join().exitValue() != 0) {
            throw failure();
        }
    }

    private void wake() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    private IOException failure() {
        return new IOException("the trial " + name + " failed:" + log);
    }
}
