package io.pigeonhole.crash;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Thorough
class CallStepsTest {
    private static final int MIN_CALLER_STEPS = 15;
    private static final String[] CALLER_STEPS = {"Region.compareAndSetLong", "SelectorImpl.select"};

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aKilledRespondersSuccessorRunsNothingAgainAndFreesEveryCell(ResponderScript script) throws Exception {
        steps(script).kill().assertFound(script.minSteps, script.telltaleStep);
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedResponderNeverRunsOrAnswersTheWrongCall(ResponderScript script) throws Exception {
        steps(script).stop().assertFound(script.minSteps, script.telltaleStep);
    }

    @ParameterizedTest
    @EnumSource
    void aKilledCallersCellServesItsSuccessor(CallerScript script) throws Exception {
        steps(script).kill().assertFound(MIN_CALLER_STEPS, CALLER_STEPS);
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedCallerHoldsNobodyUpAndIsToldTheTruth(CallerScript script) throws Exception {
        steps(script).stop().assertFound(MIN_CALLER_STEPS, CALLER_STEPS);
    }

    private EveryStep<ResponderScript> steps(ResponderScript script) {
        return new EveryStep<>(script, directory, stage -> new ResponderScene(stage, script));
    }

    private EveryStep<CallerScript> steps(CallerScript script) {
        return new EveryStep<>(script, directory, stage -> new CallerScene(stage, script));
    }
}
