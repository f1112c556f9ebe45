package io.pigeonhole.fuzz;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzTest {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
    private static final int TRIALS = Integer.getInteger("fuzz.trials", 600);

    /** Both are far above what a trial needs, even the one that loads the classes. */
    private static final Duration HANG = Duration.ofSeconds(20);

    private static final long MAX_ALLOCATION = 16 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 1, unit = TimeUnit.DAYS) // each trial has its own
    void anyBytesGiveAMessageOrAMailboxException(Area area, @TempDir Path directory) throws IOException {
        Specimen specimen = new Specimen(directory);
        int noticed = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
            Trial trial = new Trial(specimen, area, seed);
            try {
                noticed += assertTimeoutPreemptively(HANG, () -> runInBoundedMemory(trial)) ? 1 : 0;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(area + " with -Dfuzz.seed=" + seed + " -Dfuzz.trials=1: " + e, e);
            }
        }
        System.out.println(area + ": the library noticed " + noticed + " of " + TRIALS);
        // Any bytes are a valid sender, so there is nothing to notice in that log.
        assertTrue(area == Area.SENDER_LOG || noticed >= TRIALS / 20, "the damage misses: " + noticed + " noticed");
    }

    private static boolean runInBoundedMemory(Trial trial) throws IOException {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        boolean noticed = trial.run();
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < MAX_ALLOCATION, allocated + " bytes were allocated");
        return noticed;
    }
}
