package io.pigeonhole.crash;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Thorough
class TopicStepsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aKilledPublisherLeavesWholeMessagesAndItsNumbering(PublisherScript script) throws Exception {
        assertPlausible(script, steps(script).kill());
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedPublisherKeepsItsPlaceAndCarriesOn(PublisherScript script) throws Exception {
        assertPlausible(script, steps(script).stop());
    }

    @ParameterizedTest
    @EnumSource
    void aKilledSubscriberLeavesOnlyItsNamedCursor(SubscriberScript script) throws Exception {
        steps(script).kill().assertFound(3);
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedSubscriberHoldsThePublisherOnlyIfLosslessAndSeesNothingTorn(SubscriberScript script) throws Exception {
        steps(script).stop().assertFound(3);
    }

    private EveryStep<PublisherScript> steps(PublisherScript script) {
        return new EveryStep<>(script, directory, stage -> new PublisherScene(stage, script));
    }

    private EveryStep<SubscriberScript> steps(SubscriberScript script) {
        return new EveryStep<>(script, directory, stage -> new SubscriberScene(stage, script));
    }

    private static void assertPlausible(PublisherScript script, EveryStep<PublisherScript> steps) {
        steps.assertFound(
                2,
                switch (script) {
                    case TAKE_OVER -> "LockFile.tryLock";
                    case PUBLISH -> "SocketChannelImpl.write";
                    case ABORT_AND_COMMIT_SHORT -> "Region.putWordRelease";
                    case CLOSE -> "LockFile$Lock.close";
                });
    }
}
