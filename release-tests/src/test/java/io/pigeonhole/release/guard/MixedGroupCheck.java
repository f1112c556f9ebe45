package io.pigeonhole.release.guard;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The envelope's version has changed since the release, so a released rank and a current one refuse each other. */
class MixedGroupCheck extends PeerFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void bothRanksSayThatTheirReleasesDiffer(int currentRank) {
        Peer current = start(Version.CURRENT);
        Peer released = start(Version.RELEASED);
        current.begin("join " + currentRank);
        Await.until("the current rank is joining", this::hasMailbox);

        assertNamesTheCause(released.refusal("join " + (1 - currentRank)), currentRank);
        assertNamesTheCause(current.refusal(), 1 - currentRank);
    }

    private boolean hasMailbox() {
        String[] names = directory.resolve("group").toFile().list();
        return names != null && Arrays.stream(names).anyMatch(name -> name.endsWith(".normal"));
    }

    private static void assertNamesTheCause(String refusal, int other) {
        assertTrue(
                refusal.endsWith("cannot read the hello of 'rank " + other
                        + "'; run every rank with the same release of Pigeonhole"),
                refusal);
    }
}
