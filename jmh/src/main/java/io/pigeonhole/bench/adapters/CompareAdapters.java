package io.pigeonhole.bench.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.agrona.IoUtil;

/** Runs each trial in a new JVM, the engine's and the adapter's in turn, and prints the medians. */
public final class CompareAdapters {
    private static final String USAGE = """
            Usage: bin/compare-adapters [ROUNDS [MESSAGES [DIRECTORY]]]
            By default 5 rounds of 4000000 messages, with the queues in the temporary directory.""";

    private CompareAdapters() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 3 || !Stream.of(args).limit(2).allMatch(number -> number.matches("[1-9]\\d{0,8}"))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 5;
        String messages = args.length > 1 ? args[1] : "4000000";
        String disk = args.length > 2 ? args[2] : System.getProperty("java.io.tmpdir");
        System.out.println("| 256 B, in M messages/s | Engine | Adapter | Ratio | Lowest and highest ratio |");
        System.out.println("| --- | --- | --- | --- | --- |");
        compare("journal", List.of("Journal: record", "Journal: replay"), rounds, messages, disk);
        compare("bridge", List.of("Bridge: UDP on loopback"), rounds, messages, disk);
    }

    private static void compare(String adapter, List<String> rows, int rounds, String messages, String disk)
            throws IOException, InterruptedException {
        List<double[]> theirs = new ArrayList<>();
        List<double[]> ours = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            theirs.add(fork(adapter + "-engine", messages, disk));
            ours.add(fork(adapter, messages, disk));
        }
        for (int row = 0; row < rows.size(); row++) {
            double[] engine = column(theirs, row);
            double[] adapted = column(ours, row);
            double[] ratios = new double[rounds];
            Arrays.setAll(ratios, round -> adapted[round] / engine[round]);
            Arrays.sort(ratios);
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.2f | %.2f | %.2f | %.2f to %.2f |%n",
                    rows.get(row),
                    median(engine) / 1e6,
                    median(adapted) / 1e6,
                    median(ratios),
                    ratios[0],
                    ratios[rounds - 1]);
        }
    }

    private static double[] column(List<double[]> rounds, int index) {
        return rounds.stream().mapToDouble(rates -> rates[index]).toArray();
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static double[] fork(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Trial.class.getName()));
        command.addAll(List.of(arguments));
        Process trial = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(trial.getInputStream().readAllBytes(), UTF_8).strip();
        if (trial.waitFor() != 0) {
            throw new IllegalStateException("the trial " + arguments[0] + " failed:\n" + output);
        }
        String rates = output.substring(output.lastIndexOf('[') + 1, output.lastIndexOf(']'));
        return Stream.of(rates.split(", ")).mapToDouble(Double::parseDouble).toArray();
    }

    /** One trial's JVM. */
    static final class Trial {
        private Trial() {}

        public static void main(String[] args) throws IOException {
            long messages = Long.parseLong(args[1]);
            Path disk = Files.createTempDirectory(Path.of(args[2]), "adapters-");
            Path memory = Files.createTempDirectory(Mailbox.defaultDirectory(), "adapters-");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                IoUtil.delete(disk.toFile(), true);
                IoUtil.delete(memory.toFile(), true);
            }));
            double[] rates = switch (args[0]) {
                case "journal-engine" -> JournalTrials.direct(disk, messages);
                case "journal" -> JournalTrials.adapter(memory.resolve("box"), disk, messages);
                case "bridge-engine" -> new double[] {BridgeTrials.direct(memory, messages)};
                default -> new double[] {BridgeTrials.adapter(memory, messages)};
            };
            System.out.println(Arrays.toString(rates));
        }
    }
}
