package io.pigeonhole.bench;

import io.pigeonhole.bench.worker.Peer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code bin/compare}. */
final class Options {
    @Option(names = "--only", split = ",", paramLabel = "SCENARIO", description = "Run only these; see --list.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--without",
            split = ",",
            paramLabel = "PEER",
            description = "Leave out these, to save time: ${COMPLETION-CANDIDATES}.")
    List<Peer> without = new ArrayList<>();

    @Option(names = "--list", description = "List the scenarios.")
    boolean list;

    @Option(names = "--quick", description = "Fewer rounds and less warm-up: under 3 minutes in all, not 7.")
    boolean quick;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Rounds of each scenario (41; 11 if quick). Those with long slices take fewer.")
    @Nullable
    Integer rounds;

    @Option(names = "--warm-up", paramLabel = "MS", description = "The longest warm-up (8000; 3500 if quick).")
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
