package io.pigeonhole.cli.run;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.cli.mailbox.ScratchDirectory;
import io.pigeonhole.internal.group.transport.Sizes;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        customSynopsis = "pigeonhole run -n N [--join-timeout TIME] [--grace TIME] -- COMMAND [ARGUMENT...]",
        description = {
            "Start a command N times, as the ranks of one group.",
            "Each finds the others with Group.fromEnvironment(). When one fails the rest are ended, and the exit code"
                    + " is that of the first to fail. Rank 0 gets standard input."
        },
        footer = {
            "  pigeonhole run -n 4 -- java -cp solver.jar Solver",
            "  pigeonhole run -n 2 -- sh -c 'echo $PIGEONHOLE_RANK of $PIGEONHOLE_SIZE in $PIGEONHOLE_GROUP'"
        })
public final class RunCommand implements Callable<Integer> {
    private static final List<String> ENDING_SIGNALS = List.of("HUP", "INT", "TERM");

    /** The JVM keeps USR2 and QUIT for itself. */
    private static final String USER_SIGNAL = "USR1";

    /** Shells, and the JDK, report a death by signal as this plus the signal's number. */
    private static final int SIGNALLED = 128;

    @Option(
            names = {"-n", "--ranks"},
            required = true,
            paramLabel = "N",
            description = "How many ranks: 1 to 128.")
    private long size;

    @Option(
            names = "--join-timeout",
            paramLabel = "TIME",
            description = "How long each rank waits for the others to join (default: what the program asks, or 1m).")
    private @Nullable Duration joinTimeout;

    @Option(
            names = "--grace",
            paramLabel = "TIME",
            description = "How long a rank that is told to end has before it is killed (default: 5s).")
    private Duration grace = Duration.ofSeconds(5);

    @Parameters(
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "The program and its arguments. No shell is used.")
    private List<String> command = new ArrayList<>();

    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    private sealed interface Event {}

    private record Exit(int rank, int code) implements Event {}

    private record Signal(String name, int number) implements Event {}

    @Override
    public Integer call() throws InterruptedException {
        if (File.separatorChar == '\\') {
            throw new Failure("run needs Unix signals, which Windows lacks; start each rank yourself, with"
                    + " PIGEONHOLE_GROUP, PIGEONHOLE_RANK and PIGEONHOLE_SIZE set");
        }
        int count = Quantities.intWithin("-n", size, 1, Sizes.MAX_RANKS);
        StandardStream.OUTPUT.requireOpen();
        ENDING_SIGNALS.forEach(this::catchSignal);
        catchSignal(USER_SIGNAL);
        try (ScratchDirectory group = ScratchDirectory.create("run");
                Ranks ranks = new Ranks(command, group.path(), count, joinTimeout)) {
            return supervise(ranks, count);
        }
    }

    private void catchSignal(String name) {
        Signals.handle(name, number -> events.add(new Signal(name, number)));
    }

    /** Events come before further starts, so that a failure or a Ctrl-C need not wait for a large group to start. */
    private int supervise(Ranks ranks, int count) throws InterruptedException {
        int started = 0;
        int succeeded = 0;
        while (succeeded < count) {
            if (started < count && events.isEmpty()) {
                start(ranks, started++);
                continue;
            }
            Event event = events.take();
            if (event instanceof Exit exit) {
                if (exit.code != 0) {
                    Output.note("rank " + exit.rank + " failed with exit code " + exit.code
                            + (succeeded + 1 < started ? "; ending the others" : ""));
                    end(ranks, "TERM");
                    return exit.code;
                }
                succeeded++;
            } else if (event instanceof Signal signal) {
                if (ENDING_SIGNALS.contains(signal.name)) {
                    end(ranks, signal.name);
                    return SIGNALLED + signal.number;
                }
                ranks.tell(signal.name);
            }
        }
        return 0;
    }

    private void start(Ranks ranks, int rank) {
        var unused = ranks.start(rank).onExit().thenAccept(ended -> events.add(new Exit(rank, ended.exitValue())));
    }

    private void end(Ranks ranks, String signal) {
        if (!ranks.end(signal, grace)) {
            Output.note("killing what is still running " + grace.toMillis() + " ms after SIG" + signal
                    + "; --grace sets that time");
        }
    }
}
