package io.pigeonhole.internal.group.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SpinPolicyTest {
    @Test
    void withEnoughCoresEveryWaitSpins() {
        assertEquals(1000, spinsIn(1000, new SpinPolicy(2, 2), false));
    }

    @Test
    void aRankPinnedToItsOwnCoreSpinsAgainAfterASlowSpell() {
        SpinPolicy policy = new SpinPolicy(2, 1);
        assertTrue(spinsIn(1000, policy, false) < 25);
        assertTrue(spinsIn(1000, policy, true) >= 1000 - 63);
    }

    private static int spinsIn(int waits, SpinPolicy policy, boolean spinningWorks) {
        int spins = 0;
        for (int i = 0; i < waits; i++) {
            policy.onWait();
            spins += policy.isSpinning() ? 1 : 0;
            if (!spinningWorks || !policy.isSpinning()) {
                policy.onSleep();
            }
        }
        return spins;
    }
}
