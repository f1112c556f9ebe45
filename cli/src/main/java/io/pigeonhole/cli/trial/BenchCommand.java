package io.pigeonhole.cli.trial;

import io.pigeonhole.Mailbox;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bench",
        description = {
            "Measure the rate and the round trip between two processes.",
            "It uses the default options and the ordinary calls, and checks every message."
        },
        footer = {"  pigeonhole bench", "  taskset -c 2,3 pigeonhole bench --size 1k --time 10s"})
public final class BenchCommand implements Runnable {
    private static final int MAX_BYTES = 1 << 20;

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "The length of a message: 16 bytes to 1m (default: 32).")
    private long size = 32;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "How long each measurement lasts, after up to a second of warming up (default: 3s).")
    private Duration time = Duration.ofSeconds(3);

    private final Output out = new Output();

    @Override
    public void run() {
        int bytes = Quantities.intWithin("--size", size, Payload.MIN_BYTES, MAX_BYTES);
        if (time.isZero()) {
            throw Failure.usage("--time must be above 0");
        }
        out.say(Text.format(
                "%s messages between two processes; Java %s, %s %s, %s; memory by %s",
                Quantities.bytes(bytes),
                Runtime.version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Text.count(Runtime.getRuntime().availableProcessors(), "CPU"),
                Mailbox.usesRawAddresses() ? "raw address" : "ByteBuffer"));
        try (TrialResources resources = new TrialResources()) {
            Trial trial = new Trial(resources, 1, bytes);
            out.say(trial.stream(time));
            out.say(trial.roundTrip(time));
            out.say(trial.verdict());
        }
    }
}
