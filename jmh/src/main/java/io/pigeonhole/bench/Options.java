package io.pigeonhole.bench;

import io.pigeonhole.bench.worker.Baseline;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Sizes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bin/compare}. */
final class Options {
    @Option(names = "--only", split = ",", paramLabel = "SCENARIO", description = "Run only these; see --list.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "BYTES",
            description = "The sizes of rtt and stream: multiples of 4, from 16 to 1048576 (14 sizes up to 65536).")
    List<Integer> sizes = new ArrayList<>(Sizes.SWEEP);

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "PREFIX",
            description = "Beside Pigeonhole, run only the peers whose names begin so, as in aeron,agrona.")
    List<String> peers = new ArrayList<>();

    @Option(
            names = "--without",
            split = ",",
            paramLabel = "PEER",
            description = "Leave out these, to save time: ${COMPLETION-CANDIDATES}.")
    List<Peer> without = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "LABEL=CLASSPATH",
            description = "Also run Pigeonhole from these layout and mailbox jars, as a baseline. May be repeated.")
    List<Baseline> baselines = new ArrayList<>();

    @Option(
            names = "--plot",
            arity = "1..*",
            paramLabel = "CSV",
            description = "Measure nothing, and draw these ratios.csv files as ratios.svg in the directory of --out.")
    List<Path> plot = new ArrayList<>();

    @Option(names = "--list", description = "List the scenarios.")
    boolean list;

    @Option(names = "--quick", description = "Fewer rounds and less warm-up, in about a third of the time.")
    boolean quick;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Rounds of each scenario (41; 11 if quick). Those with long slices take fewer.")
    @Nullable
    Integer rounds;

    @Option(
            names = "--warm-up",
            paramLabel = "MS",
            description = "The longest warm-up (8000; 3500 if quick). A sweep of sizes may take twice that.")
    @Nullable
    Integer warmUpMillis;

    @Option(names = "--out", paramLabel = "DIR", description = "Where the report goes (${DEFAULT-VALUE}).")
    Path out = Path.of("target/compare");

    @Option(names = "--dir", paramLabel = "DIR", description = "A memory file system for the rings (${DEFAULT-VALUE}).")
    Path memory = Path.of("/dev/shm");

    @Option(
            names = "--cpus",
            split = ",",
            paramLabel = "CPU",
            description = "The sender's CPU, the receiver's, and any more for many senders (all that are allowed).")
    List<Integer> cpus = new ArrayList<>();

    @Option(
            names = {"-J", "--jvm"},
            paramLabel = "OPTION",
            description = "An option for the measuring JVMs, as in -J-XX:+PrintCompilation. They print to DIR/logs.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Give up a scenario whose processes are silent this long (${DEFAULT-VALUE}).")
    int timeoutSeconds = 40;

    boolean includes(Peer peer) {
        return !without.contains(peer)
                && (peer.isOurs() || peers.isEmpty() || peers.stream().anyMatch(prefix -> names(prefix, peer)));
    }

    static boolean names(String prefix, Peer peer) {
        return peer.name().startsWith(prefix.toUpperCase(Locale.ROOT));
    }

    int rounds() {
        return rounds != null ? rounds : quick ? 11 : 41;
    }

    /** For a scenario whose rounds are this many times as long as is usual. */
    int rounds(int cost) {
        return Math.max(Math.min(rounds(), 3), rounds() / cost);
    }

    Duration warmUp() {
        return Duration.ofMillis(warmUpMillis != null ? warmUpMillis : quick ? 3_500 : 8_000);
    }
}
