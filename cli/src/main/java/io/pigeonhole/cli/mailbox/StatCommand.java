package io.pigeonhole.cli.mailbox;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.PrometheusText;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.cli.kinds.Trend;
import io.pigeonhole.internal.monitor.Monitor;
import io.pigeonhole.internal.monitor.Reading;
import io.pigeonhole.internal.monitor.Series;
import io.pigeonhole.internal.monitor.Stall;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "stat",
        description = "Show a mailbox's receiver, and each slot's sender and backlog; or a service, topic or window.",
        footer = {
            "  pigeonhole stat orders",
            "  pigeonhole stat orders --watch --interval 500ms",
            "  pigeonhole stat orders --json | jq .unreadMessages",
            "  pigeonhole stat orders --prometheus",
            "  pigeonhole stat orders --fail-if-stalled 5s"
        })
public final class StatCommand implements Callable<Integer> {
    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(1);
    private static final Duration MIN_TIME = Duration.ofMillis(10);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(names = "--json", description = "Write one line of JSON for each look.")
    private boolean json;

    @Option(names = "--prometheus", description = "Write the metrics in Prometheus's text format.")
    private boolean prometheus;

    @Option(
            names = "--fail-if-stalled",
            paramLabel = "TIME",
            description = "Exit with 1 if a backlog does not move for this long.")
    private @Nullable Duration stallLimit;

    @Option(
            names = {"-w", "--watch"},
            description = "Look again and again, and add rates.")
    private boolean watch;

    @Option(names = "--interval", paramLabel = "TIME", description = "Watch, this often (default: 1s).")
    private @Nullable Duration interval;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Watch, and exit after this many looks.")
    private @Nullable Long count;

    private @Nullable StatusReport lastOfMailbox;

    @Override
    public Integer call() throws InterruptedException {
        boolean watching = watch || interval != null || count != null;
        long looks = count == null ? Long.MAX_VALUE : Quantities.within("--count", count, 1, Long.MAX_VALUE);
        Duration pause = timeOf("--interval", interval, DEFAULT_INTERVAL);
        Duration patience = timeOf("--fail-if-stalled", stallLimit, DEFAULT_PATIENCE);
        if (prometheus && (json || watching)) {
            throw Failure.usage(
                    "--prometheus writes one look in its own format, so it cannot go with --json or a watch");
        }
        Kind kind = OtherKinds.of(box.path()).orElse(null);
        boolean hasMetrics = kind == null || kind.hasMetrics();
        if (!hasMetrics && (prometheus || stallLimit != null)) {
            throw new Failure(box.path() + " is a window, which has no metrics and no backlog; use 'stat' alone");
        }
        Monitor monitor = new Monitor(box.path());
        Output out = new Output();
        boolean redraw = watching && Output.isTerminal();
        Reading earlier = null;
        for (long shown = 0; shown < (watching ? looks : 1); shown++) {
            if (shown > 0) {
                NANOSECONDS.sleep(pause.toNanos());
            }
            if (kind == null) {
                box.existingPath();
            }
            // A health check must not pass only because its last look came too soon to tell.
            boolean decides = !watching || (stallLimit != null && shown == looks - 1);
            Reading now = !hasMetrics ? null : decides ? monitor.watch(patience, this::matters) : monitor.look();
            show(kind, new Trend(now, earlier, patience), redraw ? CLEAR_SCREEN : shown > 0 ? "\n" : "", out);
            if (now != null && stallLimit != null) {
                failIfStalled(now, stallLimit);
            }
            earlier = now;
        }
        return 0;
    }

    private static Duration timeOf(String option, @Nullable Duration given, Duration byDefault) {
        if (given != null && given.compareTo(MIN_TIME) < 0) {
            throw Failure.usage(option + " must be 10ms or more, not " + Quantities.nanos(given.toNanos()));
        }
        return given == null ? byDefault : given;
    }

    /** A report says that a reader is absent, and need not wait to see that its backlog stays. */
    private boolean matters(Stall stall) {
        return stall.isAlive() || prometheus || stallLimit != null;
    }

    private void show(@Nullable Kind kind, Trend trend, String beforeText, Output out) {
        if (prometheus && trend.now() != null) {
            List<String> lines = PrometheusText.lines(box.path(), trend.now());
            out.lines(Output.isTerminal() ? lines.stream().map(Text::oneLine).toList() : lines);
        } else if (json) {
            Report report = look(kind);
            out.json(generator -> report.writeJson(generator, trend));
        } else {
            List<String> lines = look(kind).lines(trend);
            out.print(beforeText);
            out.lines(lines);
        }
        out.flush();
    }

    private Report look(@Nullable Kind kind) {
        if (kind != null) {
            return kind.look(box.path());
        }
        lastOfMailbox =
                lastOfMailbox == null ? new StatusReport(box.status()) : new StatusReport(box.status(), lastOfMailbox);
        return lastOfMailbox;
    }

    private void failIfStalled(Reading reading, Duration limit) {
        for (Stall stall : reading.stalls()) {
            if (stall.nanos() >= limit.toNanos()) {
                throw new Failure(box.path() + " is stalled: " + readerOf(stall.series())
                        + (stall.isAlive() ? " is alive" : " is absent") + ", and its backlog has not moved for "
                        + Quantities.nanos(stall.nanos()));
            }
        }
    }

    private static String readerOf(Series series) {
        return switch (series.metric()) {
            case RECEIVER_STALLED -> "the receiver";
            case RESPONDER_STALLED -> "the responder";
            default ->
                "the subscriber " + (series.peer().isEmpty() ? "" : "'" + Text.escape(series.peer()) + "' ")
                        + "in seat " + series.index();
        };
    }
}
