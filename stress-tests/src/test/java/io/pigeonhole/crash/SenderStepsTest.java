package io.pigeonhole.crash;

import io.pigeonhole.crash.SenderScene.First;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Thorough
class SenderStepsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aKilledSendersNameRestartsAtOnceBehindAllThatItCommitted(SenderScript script) throws Exception {
        assertPlausible(script, steps(script, First.RESTART).kill());
    }

    @ParameterizedTest
    @EnumSource
    void allThatAKilledSenderCommittedArrivesWithoutASuccessor(SenderScript script) throws Exception {
        assertPlausible(script, steps(script, First.RECEIVE).kill());
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedSenderKeepsItsSlotHoldsNobodyUpAndCarriesOn(SenderScript script) throws Exception {
        assertPlausible(script, steps(script, First.RECEIVE).stop());
    }

    private EveryStep<SenderScript> steps(SenderScript script, First first) {
        return new EveryStep<>(script, directory, stage -> new SenderScene(stage, script, first));
    }

    private static void assertPlausible(SenderScript script, EveryStep<SenderScript> steps) {
        steps.assertFound(
                script.minSteps,
                switch (script) {
                    case JOIN_A_NEW_SLOT -> "FileChannelImpl.write";
                    case JOIN_BEHIND_A_BACKLOG, JOIN_AFTER_A_DEATH -> "LockFile.tryLock";
                    case WAKE_A_SLEEPER -> "SocketChannelImpl.write";
                    case CLOSE -> "LockFile$Lock.close";
                    default -> "Region.putWordRelease";
                });
    }
}
