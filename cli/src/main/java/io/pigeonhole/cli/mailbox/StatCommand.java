package io.pigeonhole.cli.mailbox;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.Report;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "stat",
        description = "Show a mailbox's receiver, and each slot's sender and backlog; or a service's or topic's peers.",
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
        Kind kind = OtherKinds.of(box.path()).orElse(null);
        StatusReport previous = null;
        for (long shown = 0; shown < (watching ? looks : 1); shown++) {
            if (shown > 0) {
                NANOSECONDS.sleep(pause.toNanos());
            }
            String beforeText = redraw ? CLEAR_SCREEN : shown > 0 ? "\n" : "";
            if (kind == null) {
                previous = previous == null ? new StatusReport(box.status()) : new StatusReport(box.status(), previous);
                show(previous.lines(), previous::writeJson, beforeText, out);
            } else {
                Report report = kind.look(box.path());
                show(report.lines(), report::writeJson, beforeText, out);
            }
        }
        return 0;
    }

    private void show(List<String> lines, Output.JsonValue value, String beforeText, Output out) {
        if (json) {
            out.json(value);
        } else {
            out.print(beforeText);
            out.lines(lines);
        }
        out.flush();
    }
}
