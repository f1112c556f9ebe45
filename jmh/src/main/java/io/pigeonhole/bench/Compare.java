package io.pigeonhole.bench;

import io.pigeonhole.bench.report.RatioPlot;
import io.pigeonhole.bench.report.Report;
import io.pigeonhole.bench.report.Result;
import io.pigeonhole.bench.worker.Baseline;
import io.pigeonhole.bench.worker.Peer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.agrona.IoUtil;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Runs the scenarios one after another, and rewrites the report after each. */
@Command(
        name = "compare",
        sortOptions = false,
        description = "Compares Pigeonhole with its peers between processes, on the JDK of JAVA_HOME.",
        footer = "%nExits with 1 if a scenario failed or hung. A missed target is not a failure.")
public final class Compare implements Callable<Integer> {
    @Mixin
    final Options options = new Options();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private final Function<List<Integer>, List<Scenario>> scenariosOfSizes;
    private final CommandLine commandLine;

    private Compare(Function<List<Integer>, List<Scenario>> scenariosOfSizes) {
        this.scenariosOfSizes = scenariosOfSizes;
        this.commandLine = new CommandLine(this)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Baseline.class, Compare::baseline);
    }

    private static Baseline baseline(String text) {
        try {
            return Baseline.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.exit(execute(Scenarios::all, args));
    }

    static int execute(Function<List<Integer>, List<Scenario>> scenariosOfSizes, String... args) {
        return new Compare(scenariosOfSizes)
                .commandLine
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("compare: " + failure);
                    return 1;
                })
                .execute(args);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!options.plot.isEmpty()) {
            System.out.println("The plot is " + RatioPlot.draw(options.plot, options.out));
            return 0;
        }
        List<Scenario> known = scenariosOfSizes.apply(
                options.sizes.stream().distinct().sorted().toList());
        if (options.list) {
            known.forEach(scenario -> System.out.printf("%-12s %s%n", scenario.name(), scenario.description()));
            return 0;
        }
        checkOptions();
        List<Scenario> chosen = options.only.isEmpty()
                ? known
                : options.only.stream()
                        .map(String::strip)
                        .distinct()
                        .map(name -> named(name, known))
                        .toList();
        Report report = new Report(
                Machine.describe(options, commandLine.getParseResult().originalArgs()));
        Path logs = Files.createDirectories(options.out.toAbsolutePath().resolve("logs"));
        Path scratch = Files.createTempDirectory(options.memory, "pigeonhole-compare");
        Thread cleaner = new Thread(() -> {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            IoUtil.delete(scratch.toFile(), true);
        });
        Runtime.getRuntime().addShutdownHook(cleaner);
        try {
            Progress progress = new Progress(chosen.size());
            for (Scenario scenario : chosen) {
                progress.begin(scenario.name());
                Path directory = Files.createDirectory(scratch.resolve(scenario.name()));
                Result result = run(scenario, new Scenario.Context(options, directory, logs, progress::show));
                progress.end(result.failure().map(reason -> "FAILED: " + reason).orElse("done"));
                report.add(result);
                report.write(options.out);
            }
        } finally {
            IoUtil.delete(scratch.toFile(), true);
        }
        Runtime.getRuntime().removeShutdownHook(cleaner);
        System.out.println(report.summary());
        System.out.println("The whole report is " + options.out.resolve(Report.FILE));
        return report.hasFailures() ? 1 : 0;
    }

    private static Result run(Scenario scenario, Scenario.Context context) throws InterruptedException {
        try {
            return scenario.run(context);
        } catch (IOException e) {
            return Result.failed(scenario.name(), scenario.description(), String.valueOf(e.getMessage()));
        } finally {
            IoUtil.delete(context.scratch().toFile(), true);
        }
    }

    private void checkOptions() throws IOException {
        List<Integer> allowed = Machine.allowedCpus();
        if (options.cpus.isEmpty()) {
            options.cpus = allowed;
        }
        require(
                options.cpus.stream().distinct().count() == options.cpus.size()
                        && options.cpus.size() >= 2
                        && allowed.containsAll(options.cpus),
                "--cpus needs two or more different CPUs out of " + allowed + ", not " + options.cpus);
        for (int bytes : options.sizes) {
            require(
                    bytes >= 16 && bytes <= 1 << 20 && bytes % 4 == 0,
                    "--sizes must be multiples of 4 from 16 to 1048576, not " + bytes);
        }
        for (String prefix : options.peers) {
            require(
                    Arrays.stream(Peer.values()).anyMatch(peer -> Options.names(prefix, peer)),
                    "no peer begins with '" + prefix + "'; choose from " + Arrays.toString(Peer.values()));
        }
        require(
                options.baselines.stream().map(Baseline::label).distinct().count() == options.baselines.size(),
                "each --against needs a label of its own");
        require(options.rounds() > 0, "--rounds must be 1 or more, not " + options.rounds());
        require(options.timeoutSeconds > 0, "--timeout must be 1 or more, not " + options.timeoutSeconds);
        require(Files.isDirectory(options.memory), "--dir must be a directory, which " + options.memory + " is not");
    }

    private void require(boolean condition, String complaint) {
        if (!condition) {
            throw new ParameterException(commandLine, complaint);
        }
    }

    private Scenario named(String name, List<Scenario> known) {
        return known.stream()
                .filter(scenario -> scenario.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new ParameterException(
                        commandLine,
                        "there is no scenario '" + name + "'; choose from "
                                + known.stream().map(Scenario::name).toList()));
    }
}
