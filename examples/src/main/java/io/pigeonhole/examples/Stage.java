package io.pigeonhole.examples;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** A directory and some processes for one run of an example. Both are gone when its JVM exits, by Ctrl-C too. */
final class Stage {
    /** How long an example waits for a peer before it gives up. */
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Path directory;
    private final List<Process> processes = new ArrayList<>();

    Stage() throws IOException {
        directory = Files.createTempDirectory(Mailbox.defaultDirectory(), "example-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::clear));
    }

    Path path(String name) {
        return directory.resolve(name);
    }

    /** Runs a main class in a new JVM, with this one's class path, adapter flags and terminal. */
    synchronized Process start(Class<?> main, Object... args) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:-UsePerfData"); // a killed JVM would leave that file behind
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("--add-"))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Stream.of(args).map(Object::toString).forEach(command::add);
        Process process = new ProcessBuilder(command).inheritIO().start();
        processes.add(process);
        CompletableFuture<?> unused = process.onExit().thenAccept(Stage::stopIfFailed);
        return process;
    }

    static void receiveUntil(BooleanSupplier done, Receiver receiver, MessageHandler handler) {
        while (!done.getAsBoolean()) {
            if (receiver.receive(handler, PATIENCE) == 0) {
                throw new IllegalStateException("no message has reached " + receiver + " for a minute");
            }
        }
    }

    /** A peer that threw has printed why, and there is no point in waiting for it. */
    private static void stopIfFailed(Process process) {
        if (process.exitValue() == 1) {
            System.exit(1);
        }
    }

    private synchronized void clear() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
        IoUtil.delete(directory.toFile(), false);
    }
}
