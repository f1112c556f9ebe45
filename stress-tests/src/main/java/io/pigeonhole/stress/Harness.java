package io.pigeonhole.stress;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import org.openjdk.jcstress.JCStress;
import org.openjdk.jcstress.Options;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.grading.ReportUtils;
import org.openjdk.jcstress.vm.VMSupport;

/** jcstress, set up for these tests, with its results handed back in place of its reports. */
final class Harness extends JCStress {
    /** Actors that meet every few states stay side by side. Over a long stride one of them runs ahead. */
    private static final int STRIDE = 2;

    static final int LIVE_STATES = 256;

    private final SortedSet<String> tests;

    private Harness(Options options, SortedSet<String> tests) {
        super(options);
        this.tests = tests;
    }

    /** Runs each test for this long: under C2 alone, or else once in each of jcstress's JVM configurations. */
    static List<TestResult> run(
            SortedSet<String> tests, int millis, boolean onlyC2, List<String> jvmOptions, Path directory)
            throws Exception {
        String resultFile = directory.resolve("results.bin.gz").toString();
        String arguments = "-sc false -af NONE -pth false -fsm 1 -iters 1 -time " + millis + " -strideSize " + STRIDE
                + " -strideCount " + LIVE_STATES / STRIDE + (onlyC2 ? " -jvmArgs -XX:-TieredCompilation" : "");
        List<String> words = new ArrayList<>(List.of(arguments.split(" ")));
        jvmOptions.forEach(option -> words.add("-jvmArgsPrepend=" + option));
        Options options = new Options(words.toArray(String[]::new)) {
            @Override
            public String getResultFile() {
                return resultFile;
            }
        };
        if (!options.parse()) {
            throw new IllegalStateException("jcstress refused " + words);
        }
        Files.deleteIfExists(Path.of(resultFile));
        VMSupport.getAvailableVMConfigs().clear();
        new Harness(options, tests).run();

        InProcessCollector results = new InProcessCollector();
        if (Files.exists(Path.of(resultFile))) {
            DiskReadCollector file = new DiskReadCollector(resultFile, results);
            file.dump();
            file.close();
        }
        return ReportUtils.mergedByName(results.getTestResults());
    }

    /** Called once the JVM configurations are known. On JDK 17 biased locking doubles them, and no option stops it. */
    @Override
    public SortedSet<String> getTests() {
        VMSupport.getAvailableVMConfigs().removeIf(config -> config.origArgs().contains("-XX:+UseBiasedLocking"));
        return tests;
    }

    @Override
    public void parseResults() {}
}
