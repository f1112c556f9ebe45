package io.pigeonhole.crash;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Thorough
class ReceiverStepsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aKilledReceiversSuccessorLosesNothingAndIsWarnedOfEachRepeat(ReceiverScript script) throws Exception {
        steps(script).kill().assertFound(script.minSteps, script.telltaleStep);
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedReceiverKeepsItsPlaceHoldsNoSenderUpAndCarriesOn(ReceiverScript script) throws Exception {
        steps(script).stop().assertFound(script.minSteps, script.telltaleStep);
    }

    private EveryStep<ReceiverScript> steps(ReceiverScript script) {
        return new EveryStep<>(script, directory, stage -> new ReceiverScene(stage, script));
    }
}
