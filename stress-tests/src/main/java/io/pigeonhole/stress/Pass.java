package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;
import org.openjdk.jcstress.infra.runners.TestList;

/** Runs the jcstress tests, prints a line for each, and exits with 1 unless all ran, raced and passed. */
public final class Pass {
    private static final String USAGE = """
            Usage: bin/jcstress [--short] [--memory=raw|buffer] [FILTER [SECONDS]]
              --short   run under C2 alone, as the build does; otherwise in four JVM configurations
              --memory  force this memory path; otherwise the library chooses as it does with no JVM flag
              FILTER    a regular expression, to be found in the names of the tests to run
              SECONDS   for each test in each configuration, from 0.1 to 3600; 5 by default, and 1 with --short""";
    private static final String PACKAGE = Pass.class.getPackageName() + ".";

    /** On a busy machine the actors seldom run at once, so a test that did not race is given longer. */
    private static final int[] TIME_FACTORS = {1, 3, 9};

    private final PrintStream console = System.out;
    private final Map<String, TestResult> results = new HashMap<>();
    private final NavigableSet<String> tests = new TreeSet<>();
    private final List<String> jvmOptions = new ArrayList<>();
    private final boolean isShort;
    private final int millis;

    private Pass(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        isShort = words.remove("--short");
        if (words.remove("--memory=raw")) {
            jvmOptions.add("-Dpigeonhole.memory=raw");
            jvmOptions.add("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED");
        } else if (words.remove("--memory=buffer")) {
            jvmOptions.add("-Dpigeonhole.memory=buffer");
        }
        if (words.size() > 2 || words.stream().anyMatch(word -> word.startsWith("-"))) {
            throw new IllegalArgumentException("cannot make sense of " + String.join(" ", arguments));
        }
        Pattern filter = Pattern.compile(words.isEmpty() ? "" : words.get(0));
        TestList.tests().stream()
                .filter(test -> filter.matcher(shortName(test)).find())
                .forEach(tests::add);
        if (tests.isEmpty()) {
            throw new IllegalArgumentException("no test matches " + filter);
        }
        double seconds = words.size() > 1 ? Double.parseDouble(words.get(1)) : isShort ? 1 : 5;
        if (!(seconds >= 0.1 && seconds <= 3600)) {
            throw new IllegalArgumentException(seconds + " seconds is out of range");
        }
        millis = (int) (seconds * 1000);
    }

    /** Everything is written to the directory that {@code java.io.tmpdir} names, which the forked JVMs inherit. */
    public static void main(String[] args) throws Exception {
        if (List.of(args).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        Pass pass;
        try {
            pass = new Pass(List.of(args));
        } catch (IllegalArgumentException e) {
            System.err.println("jcstress: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
            return;
        }
        pass.run(Files.createDirectories(Path.of(System.getProperty("java.io.tmpdir"))));
        System.exit(pass.report() ? 0 : 1);
    }

    private void run(Path directory) throws Exception {
        Path logFile = directory.resolve("jcstress.log");
        console.printf(
                "Running %d jcstress tests on JDK %s%s; progress is in %s%n",
                tests.size(),
                Runtime.version(),
                jvmOptions.isEmpty() ? "" : " with " + String.join(" ", jvmOptions),
                logFile);
        try (PrintStream log = new PrintStream(Files.newOutputStream(logFile), true)) {
            System.setOut(log);
            NavigableSet<String> left = new TreeSet<>(tests);
            for (int i = 0; i < TIME_FACTORS.length && !left.isEmpty(); i++) {
                for (TestResult result : Harness.run(left, millis * TIME_FACTORS[i], isShort, jvmOptions, directory)) {
                    results.put(result.getName(), result);
                }
                left.removeIf(test -> Verdict.of(results.get(test)) != Verdict.UNSAMPLED);
            }
        } finally {
            System.setOut(console);
        }
    }

    private boolean report() {
        int bad = 0;
        Map<String, Verdict> verdicts = new HashMap<>();
        console.printf("%-44s %-11s %13s %12s%n", "test", "verdict", "samples", "interesting");
        for (String test : tests) {
            TestResult result = results.get(test);
            Verdict verdict = Verdict.of(result);
            verdicts.put(test, verdict);
            long samples = result == null ? 0 : result.getTotalCount();
            long interesting = result == null ? 0 : countInteresting(result);
            console.printf("%-44s %-11s %,13d %,12d%n", shortName(test), verdict, samples, interesting);
            if (!verdict.isGood()) {
                bad++;
                if (result != null) {
                    PrintWriter details = new PrintWriter(console, true, Charset.defaultCharset());
                    ReportUtils.printResult(details, result, true);
                    details.flush();
                }
            }
        }
        if (bad > 0) {
            console.printf(
                    "%d of %d tests did not pass. SKIPPED or UNSAMPLED usually means fewer than two free CPUs.%n",
                    bad, tests.size());
        }
        if (!isShort && Twins.noneFailed(verdicts)) {
            console.println("No twin failed of those that x86 can expose, so this pass has shown nothing."
                    + " Run it for longer, on two free CPUs.");
            return false;
        }
        return bad == 0;
    }

    private static long countInteresting(TestResult result) {
        return result.grading().gradingResults.values().stream()
                .filter(outcome -> outcome.expect == ACCEPTABLE_INTERESTING)
                .mapToLong(outcome -> outcome.count)
                .sum();
    }

    private static String shortName(String test) {
        return test.substring(PACKAGE.length());
    }
}
