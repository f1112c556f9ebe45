package io.pigeonhole.stress;

import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.TestResult;

/** What became of a test. jcstress itself lets one pass that it skipped, or whose actors never met. */
enum Verdict {
    PASSED,
    /** An outcome marked as interesting was seen: for a twin, its failure. */
    INTERESTING,
    SKIPPED,
    UNSAMPLED,
    FAILED;

    /** jcstress counts the samples of its own trial runs, which are some 30 for each live state. */
    private static final int MIN_SAMPLES = 40 * Harness.LIVE_STATES;

    /** Every test has an outcome for each actor's coming first, so with one outcome there was no race. */
    private static final int MIN_OUTCOMES = 2;

    static Verdict of(@Nullable TestResult result) {
        if (result == null || result.status() == Status.API_MISMATCH) {
            return SKIPPED;
        } else if (result.status() != Status.NORMAL || !result.grading().isPassed) {
            return FAILED;
        } else if (result.getTotalCount() < MIN_SAMPLES || result.getStateKeys().size() < MIN_OUTCOMES) {
            return UNSAMPLED;
        }
        return result.grading().hasInteresting ? INTERESTING : PASSED;
    }

    boolean isGood() {
        return this == PASSED || this == INTERESTING;
    }
}
