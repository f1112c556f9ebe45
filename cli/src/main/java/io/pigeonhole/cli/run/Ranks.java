package io.pigeonhole.cli.run;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.internal.group.progress.Startup;
import io.pigeonhole.internal.waiting.Backoff;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The processes of one {@code run}. A rank is often a script, so ending it means ending its descendants too. */
final class Ranks implements AutoCloseable {
    private static final Duration KILL_PATIENCE = Duration.ofSeconds(5);

    private final List<String> command;
    private final Path group;
    private final int size;
    private final @Nullable Duration joinTimeout;
    private final List<ProcessHandle> ranks = new ArrayList<>();

    /** Kept from one signal to the next, since a process whose parent has ended is nobody's descendant. */
    private final Set<ProcessHandle> family = new LinkedHashSet<>();

    Ranks(List<String> command, Path group, int size, @Nullable Duration joinTimeout) {
        this.command = command;
        this.group = group;
        this.size = size;
        this.joinTimeout = joinTimeout;
    }

    Process start(int rank) {
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        if (rank > 0 || StandardStream.INPUT.isClosed()) {
            builder.redirectInput(Redirect.from(new File("/dev/null")));
        }
        if (StandardStream.ERROR.isClosed()) {
            builder.redirectError(Redirect.DISCARD);
        }
        builder.environment().put(Startup.GROUP_VARIABLE, group.toString());
        builder.environment().put(Startup.RANK_VARIABLE, Integer.toString(rank));
        builder.environment().put(Startup.SIZE_VARIABLE, Integer.toString(size));
        if (joinTimeout != null) {
            builder.environment().put(Startup.JOIN_VARIABLE, Long.toString(joinTimeout.toMillis()));
        }
        try {
            Process process = builder.start();
            ranks.add(process.toHandle());
            return process;
        } catch (IOException e) {
            throw new Failure(Failure.CANNOT_START, "cannot start rank " + rank + ": " + e.getMessage());
        }
    }

    /** Passes a signal to the ranks alone. */
    void tell(String signal) {
        Signals.send(signal, ranks);
    }

    /** Signals the ranks and their descendants, and waits for them. Returns whether they have all ended. */
    boolean end(String signal, Duration grace) {
        findFamily();
        if (signal.equals("TERM")) {
            family.forEach(ProcessHandle::destroy);
        } else {
            Signals.send(signal, family);
        }
        return awaitFamily(grace);
    }

    /** Kills whatever is left. */
    @Override
    public void close() {
        findFamily();
        family.forEach(ProcessHandle::destroyForcibly);
        awaitFamily(KILL_PATIENCE);
    }

    private void findFamily() {
        family.addAll(ranks);
        for (ProcessHandle member : List.copyOf(family)) {
            if (member.isAlive()) {
                member.descendants().forEach(family::add);
            }
        }
    }

    private boolean awaitFamily(Duration patience) {
        Backoff backoff = new Backoff().begin(patience);
        while (family.stream().anyMatch(this::isRunning)) {
            if (!backoff.retry()) {
                return false;
            }
        }
        return true;
    }

    /** An orphan that nobody reaps, as in many containers, counts as alive for ever; but it has no command. */
    private boolean isRunning(ProcessHandle process) {
        return process.isAlive()
                && (ranks.contains(process) || process.info().command().isPresent());
    }
}
