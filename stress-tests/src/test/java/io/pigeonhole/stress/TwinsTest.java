package io.pigeonhole.stress;

import static io.pigeonhole.stress.Verdict.INTERESTING;
import static io.pigeonhole.stress.Verdict.PASSED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.openjdk.jcstress.infra.runners.TestList;

class TwinsTest {
    @Test
    void everyListedTwinExists() {
        Set<String> missing = new HashSet<>(Twins.EXPOSED_ON_X86);
        TestList.tests().forEach(test -> missing.remove(Twins.simpleName(test)));
        assertEquals(Set.of(), missing);
    }

    @Test
    void oneListedTwinMustFail() {
        assertTrue(Twins.noneFailed(Map.of("A.TwoStores", PASSED, "B.PollingBackstop", INTERESTING)));
        assertFalse(Twins.noneFailed(Map.of("A.TwoStores", PASSED, "B.PlainReset", INTERESTING)));
    }

    @Test
    void aSelectionWithNoListedTwinIsNotJudged() {
        assertFalse(Twins.noneFailed(Map.of("A.PlainFlag", PASSED)));
    }
}
