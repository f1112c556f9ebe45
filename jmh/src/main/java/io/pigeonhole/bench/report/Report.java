package io.pigeonhole.bench.report;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The files that a comparison leaves. */
public final class Report {
    public static final String FILE = "report.md";

    private static final String METHOD = """
            - The lanes of a scenario take turns in one pair of pinned JVMs, in an order that rotates. Each peer has its own
              class loader, which serves all sizes, and all run the same loops. A ring or slot has 1 MiB, or more for
              messages over 128 KiB. Many senders have one each, or share a ring of 4 MiB. Aeron's terms are given above.
            - Every receiver checks each message's length, and reads its first and last word. In a round trip it also
              reads a word in each cache line.
            - A figure is the median over rounds; p99.9 and beyond pool all rounds. A ratio is ours over theirs in one
              round, and the table gives the median and quartiles of n such ratios. It need not equal the ratio of the
              two medians. The best peer is the one against which that median is worst for us. Means are geometric.
            - Open MPI has its own pair of processes, which alternates with the JVMs. Each pair times the bare line, and a
              round counts only if the two agree within 30%, since a host may move the cores apart at any time.
            - Many senders are threads of one process, on all the CPUs but the receiver's. With two CPUs they take turns
              on one, yielding after 1,024 messages or a refusal. That measures the cost of each send, and of the
              receiver's going round the senders. It cannot show senders contending at the same instant.
            - Allocation is that of the measuring threads, sender + receiver, in all rounds. It counts as none if most
              slices allocate nothing at all and the rest under 0.01 B an operation: a JVM that deoptimizes allocates.
            """;

    private final List<String> machine;
    private final Map<String, Result> results = new LinkedHashMap<>();
    private final StringBuilder details = new StringBuilder();
    private final StringBuilder csv = new StringBuilder(Details.CSV_HEADINGS);

    public Report(List<String> machine) {
        this.machine = machine;
    }

    public void add(Result result) {
        results.put(result.name, result);
        details.append("\n### %s\n\n%s\n\n%s"
                .formatted(
                        result.name,
                        (result.description + " " + String.join(" ", result.notes)).strip(),
                        result.failure().map(why -> "FAILED: " + why + "\n").orElseGet(() -> Details.table(result))));
        csv.append(Details.csv(result));
    }

    public boolean hasFailures() {
        return results.values().stream().anyMatch(result -> result.failure().isPresent());
    }

    /** The targets and ratios of the scenarios that ran, the settings found, and any warnings and failures. */
    public String summary() {
        Table table = new Table(Target.HEADINGS);
        for (Sweep sweep : Sweep.values()) {
            Optional.ofNullable(results.get(sweep.scenario))
                    .ifPresent(result -> sweep.targets(result).forEach(table::add));
        }
        for (Target target : Targets.ALL) {
            Optional.ofNullable(results.get(target.scenario())).map(target::row).ifPresent(table::add);
        }
        allocationRow().ifPresent(table::add);
        StringBuilder summary = new StringBuilder(table.toString());
        summary.append(sweeps(Sweep::table)).append(OtherRatios.table(results.values()));
        results.values().stream()
                .flatMap(result -> result.settings.stream())
                .distinct()
                .sorted()
                .forEach(setting -> summary.append("\n- ").append(setting));
        results.forEach((name, result) -> {
            result.warnings.forEach(warning -> summary.append("\n- " + name + ": " + warning));
            result.failure().ifPresent(why -> summary.append("\n- FAILED: " + name + ": " + why));
        });
        return summary.toString();
    }

    public void write(Path directory) throws IOException {
        String plots = ratios(directory)
                + plot(Plots.latency(results.values()), directory, "latency")
                + plot(Plots.rate(results.values()), directory, "rate");
        String peers = results.values().stream()
                .flatMap(result -> result.slices.keySet().stream().map(Lane::peer))
                .distinct()
                .sorted()
                .map(peer -> "- **" + peer.label + ".** " + peer.settings + "\n")
                .collect(joining());
        Files.writeString(directory.resolve("slices.csv"), csv);
        Files.writeString(
                directory.resolve(FILE),
                "# Pigeonhole and its peers\n\n"
                        + machine.stream().map(fact -> "- " + fact + "\n").collect(joining())
                        + "\n## Targets\n\n" + summary() + "\n" + plots
                        + "\n## Scenarios\n" + details
                        + "\n## Method\n\n" + METHOD
                        + "\n## Settings\n\n" + peers);
    }

    private String sweeps(BiFunction<Sweep, Result, String> text) {
        return Arrays.stream(Sweep.values())
                .flatMap(sweep -> Optional.ofNullable(results.get(sweep.scenario))
                        .filter(result -> result.failure().isEmpty())
                        .map(result -> text.apply(sweep, result))
                        .stream())
                .collect(joining());
    }

    private String ratios(Path directory) throws IOException {
        String rows = sweeps(Sweep::csv);
        Path file = Files.writeString(directory.resolve("ratios.csv"), Sweep.CSV_HEADINGS + rows);
        if (!rows.contains(Sweep.BEST_PEER)) {
            Files.deleteIfExists(directory.resolve(RatioPlot.FILE));
            return "";
        }
        return "\n![ratios](" + RatioPlot.draw(List.of(file), directory).getFileName() + ")\n";
    }

    /** Judges the worst of our warm, busy lanes. */
    private Optional<List<String>> allocationRow() {
        record Suspect(String name, Allocation allocation) {}
        return results.values().stream()
                .flatMap(result -> result.slices.entrySet().stream()
                        .filter(lane -> mustNotAllocate(lane.getKey(), lane.getValue()))
                        .map(lane -> new Suspect(result.name, Allocation.of(lane.getValue()))))
                .max(Comparator.comparingDouble(suspect -> suspect.allocation().bytesEach()))
                .map(worst -> List.of(
                        "Allocation, worst path (" + worst.name() + ")",
                        "%.2f B".formatted(worst.allocation().bytesEach()),
                        "",
                        "",
                        worst.allocation().toString(),
                        "0 B",
                        worst.allocation().isNone() ? "met" : "**missed**"));
    }

    /** Those that start cold or sleep on the bell are not on the fast path; their own tables give their bytes. */
    private static boolean mustNotAllocate(Lane lane, List<Slice> slices) {
        boolean cold = lane.work() == Work.START || slices.get(0).ranks().size() > 2;
        boolean asleep = lane.work() == Work.IDLE || lane.peer().name().endsWith("_NO_SPIN");
        return lane.peer().isOurs() && !lane.isBaseline() && !cold && !asleep;
    }

    private static String plot(Plot plot, Path directory, String name) throws IOException {
        Path file = directory.resolve(name + ".svg");
        if (!plot.hasLine()) {
            Files.deleteIfExists(file);
            return "";
        }
        Files.writeString(file, plot.toSvg());
        return "\n![" + name + "](" + file.getFileName() + ")\n";
    }
}
