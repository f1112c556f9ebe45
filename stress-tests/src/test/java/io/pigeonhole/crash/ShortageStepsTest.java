package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Thorough
class ShortageStepsTest {
    /** The stack has the most steps, so the other scripts overflow only on request. */
    private static final Set<ShortageScript> ALWAYS_OVERFLOWED = Set.of(ShortageScript.SEND, ShortageScript.POLL);

    private static final boolean ALL = Boolean.getBoolean("shortage.all");

    @TempDir
    Path directory;

    private int runs;

    @ParameterizedTest
    @EnumSource
    void aCallOutlastsAFailureAtAnyStep(ShortageScript script) throws Exception {
        try (Debugger victim = new Debugger(script, List.of(StepKind.of(Shortage.class.getName(), "values")))) {
            victim.trace(nextStage(), List.of()); // initialises the classes
            for (Shortage shortage : Shortage.values()) {
                if (shortage == Shortage.STACK && !isOverflowed(script)) {
                    continue;
                }
                int failed = 0;
                for (Debugger.Call call : victim.trace(nextStage(), shortage.kinds)) {
                    try {
                        failed += victim.failAt(call, shortage, nextStage()) ? 1 : 0;
                    } catch (AssertionError e) {
                        throw new AssertionError(script + " short of " + shortage + " at " + call + ": " + e, e);
                    }
                }
                System.out.println(script + ", " + shortage + ": " + failed + " steps");
                assertTrue(failed >= minSteps(script, shortage), "too few steps of " + shortage + ": " + failed);
            }
        }
    }

    /** An overflow while a file is created or registered can leave it held, which docs/shortages.md gives as a limit. */
    private static boolean isOverflowed(ShortageScript script) {
        return switch (script) {
            case CREATE, ALLOCATE_WINDOW, REGISTER_WINDOW -> false;
            default -> ALL || ALWAYS_OVERFLOWED.contains(script);
        };
    }

    /** A poll finds its new slot mapped already, by the sender in the same process. A close only gives back. */
    private static int minSteps(ShortageScript script, Shortage shortage) {
        if (shortage == Shortage.STACK) {
            return 20;
        }
        return script == ShortageScript.CLOSE || (script == ShortageScript.POLL && shortage == Shortage.SYSTEM) ? 0 : 1;
    }

    private Stage nextStage() throws Exception {
        return new Stage(Files.createDirectory(directory.resolve(Integer.toString(runs++))));
    }
}
