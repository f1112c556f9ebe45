package io.pigeonhole.bench.adapters;

import io.pigeonhole.bench.report.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Has the engine's trial and the adapter's take turns, in new JVMs for each round, and prints the medians. */
public final class CompareAdapters {
    private static final String USAGE = """
            Usage: bin/compare-adapters [ROUNDS [TURNS [DIRECTORY]]]
            By default 7 rounds of 40 turns, each of 100000 messages, with the queues in the temporary directory.
            That needs 3 GB there. Fewer turns end before the JIT is done, and only show that the trials run.""";

    /** A part of a trial, which goes through the messages this many times. */
    private record Row(String title, int passes) {}

    private record Result(double engine, double adapter, double ratio) {
        static Result medianOf(List<Result> results) {
            return new Result(
                    median(results, Result::engine), median(results, Result::adapter), median(results, Result::ratio));
        }
    }

    private CompareAdapters() {}

    public static void main(String[] args) throws IOException {
        if (args.length > 3 || !Stream.of(args).limit(2).allMatch(number -> number.matches("[1-9]\\d{0,8}"))) {
            System.err.println(USAGE);
            System.exit(2);
        }
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 7;
        int turns = args.length > 1 ? Integer.parseInt(args[1]) : 40;
        String disk = args.length > 2 ? args[2] : System.getProperty("java.io.tmpdir");
        if (!Files.isDirectory(Path.of(disk))) {
            System.err.println("there is no directory " + disk + "; create it, or name another");
            System.exit(2);
        }
        System.out.println("| 256 B, in M messages/s | Engine | Adapter | Median ratio | Lowest and highest ratio |");
        System.out.println("| --- | --- | --- | --- | --- |");
        Row replay = new Row("Journal: replay", JournalTrials.REPLAYS);
        compare("journal", List.of(new Row("Journal: record", 1), replay), rounds, turns, disk);
        compare("bridge", List.of(new Row("Bridge: UDP on loopback", 1)), rounds, turns, disk);
    }

    private static void compare(String name, List<Row> rows, int rounds, int turns, String disk) throws IOException {
        Map<String, List<Result>> results = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            try (Trial engine = new Trial(name + "-engine", turns, disk);
                    Trial adapter = new Trial(name, turns, disk)) {
                for (Row row : rows) {
                    Result result = takeTurns(engine, adapter, turns * row.passes());
                    results.computeIfAbsent(row.title(), unused -> new ArrayList<>())
                            .add(result);
                }
            }
        }
        results.forEach(CompareAdapters::print);
    }

    /** The first half of the turns is the warm-up. */
    private static Result takeTurns(Trial engine, Trial adapter, int turns) throws IOException {
        List<Result> results = new ArrayList<>();
        for (int turn = 0; turn < turns; turn++) {
            double theirs = engine.turn();
            double ours = adapter.turn();
            results.add(new Result(theirs, ours, ours / theirs));
        }
        return Result.medianOf(results.subList(turns / 2, turns));
    }

    private static void print(String row, List<Result> rounds) {
        Result median = Result.medianOf(rounds);
        DoubleSummaryStatistics ratios =
                rounds.stream().mapToDouble(Result::ratio).summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f | %.2f | %.2f to %.2f |%n",
                row,
                median.engine() / 1e6,
                median.adapter() / 1e6,
                median.ratio(),
                ratios.getMin(),
                ratios.getMax());
    }

    private static double median(List<Result> results, ToDoubleFunction<Result> figure) {
        return new Series(results.stream().mapToDouble(figure).toArray()).median();
    }
}
