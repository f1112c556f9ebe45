package io.pigeonhole.soak;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/** The soak's processes: one worker in each role, and standbys that have started ahead of need. */
final class Crew implements AutoCloseable {
    static final int PATIENCE_SECONDS = 60;

    private static final int STANDBYS = 2;

    /** For a quick start: a worker is killed before the optimising compiler would repay its cost. */
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xmx32m",
            "-XX:+DisplayVMOutputToStderr");

    private final ProcessBuilder builder;
    private final Process shell;
    private final Queue<Process> standbys = new ArrayDeque<>();
    private final Map<Integer, Process> workers = new HashMap<>();
    private final List<Process> living = new ArrayList<>();
    private boolean closed;

    Crew(Class<?> worker, Path directory, Path ledger) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        // The workers take this JVM's memory path.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-Dpigeonhole.memory=") || option.startsWith("--add-exports="))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), worker.getName()));
        command.addAll(List.of(directory.toString(), ledger.toString()));
        builder = new ProcessBuilder(command).redirectError(Redirect.INHERIT);
        shell = start(new ProcessBuilder("sh").redirectError(Redirect.INHERIT));
        while (standbys.size() < STANDBYS) {
            standbys.add(start(builder));
        }
    }

    boolean hasStandby() throws IOException {
        return standbys.element().getInputStream().available() > 0;
    }

    /** Gives a vacant role to the oldest standby, and starts another. */
    void assign(int role, int life, long seed) throws IOException {
        Process worker = standbys.remove();
        workers.put(role, worker);
        DataOutputStream orders = new DataOutputStream(worker.getOutputStream());
        orders.writeInt(role);
        orders.writeInt(life);
        orders.writeLong(seed);
        orders.flush();
        standbys.add(start(builder));
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    void kill(int role) throws InterruptedException {
        checkAlive();
        Process worker = Objects.requireNonNull(workers.remove(role));
        worker.destroyForcibly().waitFor();
        forget(worker);
    }

    /** Java cannot send STOP or CONT, so a shell does. */
    void signal(int role, String name) throws IOException {
        long pid = Objects.requireNonNull(workers.get(role)).pid();
        shell.getOutputStream().write(("kill -" + name + " " + pid + "; echo $?\n").getBytes(US_ASCII));
        shell.getOutputStream().flush();
        if (!"0".equals(shell.inputReader(US_ASCII).readLine())) {
            throw new IllegalStateException("could not send SIG" + name + " to " + describe(role));
        }
    }

    /** Lets a worker end in good order. */
    void finish(int role) throws IOException, InterruptedException {
        Process worker = Objects.requireNonNull(workers.remove(role));
        worker.getOutputStream().close();
        if (!worker.waitFor(PATIENCE_SECONDS, SECONDS) || worker.exitValue() != 0) {
            throw new IllegalStateException(describe(role) + " did not end cleanly");
        }
        forget(worker);
    }

    synchronized void checkAlive() {
        for (Process process : living) {
            if (!process.isAlive()) {
                throw new IllegalStateException(
                        "process " + process.pid() + " ended by itself, with exit code " + process.exitValue());
            }
        }
    }

    /** Any thread may call it. */
    @Override
    public synchronized void close() {
        closed = true;
        living.forEach(Process::destroyForcibly);
        living.forEach(process -> process.onExit().join());
    }

    private synchronized Process start(ProcessBuilder what) throws IOException {
        if (closed) {
            throw new IllegalStateException("interrupted");
        }
        Process process = what.start();
        living.add(process);
        return process;
    }

    private synchronized void forget(Process process) {
        living.remove(process);
    }

    private static String describe(int role) {
        return role == Worker.RECEIVER ? "the receiver" : "sender " + role;
    }
}
