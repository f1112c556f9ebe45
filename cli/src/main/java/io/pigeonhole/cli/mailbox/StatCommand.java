package io.pigeonhole.cli.mailbox;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "stat",
        description = "Show a mailbox's receiver, and each slot's sender and backlog.",
        footer = {
            "  pigeonhole stat orders",
            "  pigeonhole stat orders --watch --interval 500ms",
            "  pigeonhole stat orders --json | jq .unreadMessages"
        })
public final class StatCommand implements Callable<Integer> {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration MIN_INTERVAL = Duration.ofMillis(10);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(names = "--json", description = "Write one line of JSON for each look.")
    private boolean json;

    @Option(
            names = {"-w", "--watch"},
            description = "Look again and again, and add each slot's rates.")
    private boolean watch;

    @Option(names = "--interval", paramLabel = "TIME", description = "Watch, this often (default: 1s).")
    private @Nullable Duration interval;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Watch, and exit after this many looks.")
    private @Nullable Long count;

    @Override
    public Integer call() throws InterruptedException {
        boolean watching = watch || interval != null || count != null;
        long looks = count == null ? Long.MAX_VALUE : Quantities.within("--count", count, 1, Long.MAX_VALUE);
        Duration pause = interval == null ? DEFAULT_INTERVAL : interval;
        if (pause.compareTo(MIN_INTERVAL) < 0) {
            throw Failure.usage("--interval must be 10ms or more, not " + Quantities.nanos(pause.toNanos()));
        }
        Output out = new Output();
        boolean redraw = watching && Output.isTerminal();
        StatusReport report = new StatusReport(box.status());
        show(report, redraw ? CLEAR_SCREEN : "", out);
        for (long shown = 1; watching && shown < looks; shown++) {
            NANOSECONDS.sleep(pause.toNanos());
            report = new StatusReport(box.status(), report);
            show(report, redraw ? CLEAR_SCREEN : "\n", out);
        }
        return 0;
    }

    private void show(StatusReport report, String beforeText, Output out) {
        if (json) {
            out.json(report::writeJson);
        } else {
            out.print(beforeText);
            out.lines(report.lines());
        }
        out.flush();
    }
}
