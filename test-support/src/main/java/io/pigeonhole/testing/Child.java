package io.pigeonhole.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A process that a test started, with its standard output and error as lines. Closing kills it. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final List<String> lines = new ArrayList<>();
    private boolean ended;
    private int cursor;

    private Child(Process process) {
        this.process = process;
    }

    /** Runs a main class in a new JVM, on this JVM's class path. */
    public static Child java(Class<?> main, Object... args) {
        return start(new ProcessBuilder(javaCommand(List.of(), main, args)));
    }

    /** The new JVM takes this one's memory path, unless the options choose another. */
    public static List<String> javaCommand(List<String> jvmOptions, Class<?> main, Object... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // A killed JVM would leave its performance data file behind.
        command.addAll(List.of("-XX:-UsePerfData", "-XX:+UseSerialGC", "-ea"));
        // Deciding on more compiler threads opens cgroup files, which upsets a test that counts descriptors.
        command.add("-XX:-UseDynamicNumberOfCompilerThreads");
        command.addAll(memoryOptions());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        for (Object arg : args) {
            command.add(arg.toString());
        }
        return command;
    }

    /** The options of this JVM that decide between the raw and the buffer memory path. */
    public static List<String> memoryOptions() {
        List<String> options = new ArrayList<>();
        String memory = System.getProperty("pigeonhole.memory");
        if (memory != null) {
            options.add("-Dpigeonhole.memory=" + memory);
        }
        if (Object.class.getModule().isExported("jdk.internal.misc", Child.class.getModule())) {
            options.add("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        }
        return options;
    }

    public static Child start(ProcessBuilder builder) {
        try {
            Child child = new Child(builder.redirectErrorStream(true).start());
            Thread reader = new Thread(child::readLines, "child-" + child.pid());
            reader.setDaemon(true);
            reader.start();
            return child;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for the next line that starts with the prefix, passing over others, and returns the rest of it. */
    public synchronized String awaitLine(String prefix) {
        long deadline = System.nanoTime() + Await.PATIENCE.toNanos();
        while (true) {
            while (cursor < lines.size()) {
                String line = lines.get(cursor++);
                if (line.startsWith(prefix)) {
                    return line.substring(prefix.length());
                }
            }
            if (ended || !pause(deadline)) {
                throw new AssertionError("no line starts with '" + prefix + "' in:\n" + String.join("\n", lines));
            }
        }
    }

    /** Writes a line to the standard input. */
    public void tell(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every line so far. */
    public synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    /** Waits for the end of the output and of the process, and returns the exit code. */
    public int awaitExit() {
        return awaitExit(Await.PATIENCE);
    }

    private synchronized int awaitExit(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!ended) {
            if (!pause(deadline)) {
                throw new AssertionError("still running after:\n" + String.join("\n", lines));
            }
        }
        return process.onExit().join().exitValue();
    }

    /** Waits for exit code 0, and returns every line. */
    public List<String> awaitSuccess() {
        return awaitSuccess(Await.PATIENCE);
    }

    /** The same, for a process that may take longer, such as a build. */
    public List<String> awaitSuccess(Duration patience) {
        int code = awaitExit(patience);
        if (code != 0) {
            throw new AssertionError("exit code " + code + " after:\n" + String.join("\n", lines()));
        }
        return lines();
    }

    /** Sends a signal by name, such as STOP or CONT. After STOP, it waits until every thread has stopped. */
    public void signal(String name) {
        try (Child kill = start(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()))) {
            kill.awaitSuccess();
        }
        if (name.equals("STOP")) { // one thread takes the signal, and the others run on until it has had a turn
            Await.until("process " + pid() + " has stopped", this::hasStopped);
        }
    }

    /** Sends SIGKILL to the process and to those that it started, and waits until it is gone. */
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.toHandle().destroyForcibly(); // unlike Process's own, it leaves the output readable
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
    }

    /** Also true if the process has gone, or the system has no /proc to tell. */
    private boolean hasStopped() {
        File[] threads = new File("/proc/" + pid() + "/task").listFiles();
        return threads == null || Arrays.stream(threads).allMatch(Child::hasStopped);
    }

    private static boolean hasStopped(File thread) {
        try {
            String stat = new String(Files.readAllBytes(thread.toPath().resolve("stat")), UTF_8);
            return stat.startsWith(") T", stat.lastIndexOf(')')); // the state follows the name
        } catch (IOException ended) {
            return false; // the next listing leaves it out
        }
    }

    private boolean pause(long deadline) {
        long left = deadline - System.nanoTime();
        try {
            NANOSECONDS.timedWait(this, left);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        return left > 0;
    }

    private void readLines() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                add(line);
            }
        } catch (IOException e) {
            add("(output lost: " + e + ")");
        }
        synchronized (this) {
            ended = true;
            notifyAll();
        }
    }

    private synchronized void add(String line) {
        lines.add(line);
        notifyAll();
    }
}
