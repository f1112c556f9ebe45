package io.pigeonhole.cli.adapters;

import io.pigeonhole.aeron.Bridge;
import io.pigeonhole.aeron.BridgeOptions;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What the two ends of a bridge share: their addresses, and a line on standard error for each change. */
final class BridgeArguments {
    static final String WARNING = "Nothing is encrypted or authenticated, so use it only on a network that you trust.";

    @Option(
            names = "--listen",
            required = true,
            paramLabel = "ADDRESS",
            description = "This end's HOST:PORT for UDP, or an Aeron channel.")
    private String listen = "";

    @Option(names = "--peer", required = true, paramLabel = "ADDRESS", description = "The other end's --listen.")
    private String peer = "";

    @Option(names = "--driver", paramLabel = "DIR", description = "Use the media driver that runs with this aeron.dir.")
    private @Nullable Path driver;

    @Option(names = "--stream", paramLabel = "N", description = "Use Aeron's streams N and N + 1 (default: 7400).")
    private @Nullable Integer stream;

    private boolean wasConnected;
    private String lastObstacle = "";
    private long refused;
    private long missed;

    BridgeOptions options() {
        BridgeOptions options = BridgeOptions.of(listen, peer);
        options = driver == null ? options : options.withDriver(driver);
        return stream == null ? options : options.withStream(stream);
    }

    void run(Bridge bridge) {
        ScheduledExecutorService reporter = Executors.newSingleThreadScheduledExecutor();
        Output.note("listening on " + listen + ", and waiting for " + peer);
        Future<?> unused = reporter.scheduleWithFixedDelay(() -> report(bridge), 1, 1, TimeUnit.SECONDS);
        UntilSignal.run(bridge, () -> {
            reporter.shutdown();
            bridge.close();
        });
    }

    private void report(Bridge bridge) {
        if (bridge.isConnected() != wasConnected) {
            wasConnected = !wasConnected;
            Output.note(wasConnected ? "connected to " + peer : "no answer from " + peer + "; still trying");
        }
        String obstacle = bridge.obstacle();
        if (!obstacle.isEmpty() && !obstacle.equals(lastObstacle)) {
            Output.note("waiting, because " + obstacle);
        }
        lastObstacle = obstacle;
        refused = reportRise("refused", refused, bridge.refused(), "datagram");
        missed = reportRise("missed", missed, bridge.missed(), "message");
    }

    private static long reportRise(String verb, long before, long now, String noun) {
        if (now > before) {
            Output.note(verb + " " + Text.count(now - before, noun));
        }
        return now;
    }
}
