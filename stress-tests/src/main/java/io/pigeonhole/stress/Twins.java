package io.pigeonhole.stress;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The weakened twins that fail even on x86, and so prove that a pass could have seen a fault. */
final class Twins {
    /** By simple name, as marked in docs/memory-ordering.md. */
    static final Set<String> EXPOSED_ON_X86 = Set.of(
            "CheckBeforeCopy",
            "EpochFirst",
            "HandledFirst",
            "LoadThenStore",
            "NoArrivalFence",
            "NoIntent",
            "NoPublisherFence",
            "NoRecheck",
            "NoRingFence",
            "NoSafepoint",
            "NoSecondLook",
            "NoSenderFence",
            "NoSleepFence",
            "NoTakeFence",
            "PaddingFirst",
            "PlainDrop",
            "PlainReset",
            "PlainWithdrawal",
            "RecordGoesFirst",
            "ResetBeforeRead",
            "TestThenSet",
            "TrailersInOrder",
            "TwoStores");

    private Twins() {}

    /** Whether some of these twins ran, and not one showed its failure. The keys are the tests' full names. */
    static boolean noneFailed(Map<String, Verdict> verdicts) {
        List<Verdict> exposed = verdicts.entrySet().stream()
                .filter(test -> EXPOSED_ON_X86.contains(simpleName(test.getKey())))
                .map(Map.Entry::getValue)
                .toList();
        return !exposed.isEmpty() && !exposed.contains(Verdict.INTERESTING);
    }

    static String simpleName(String test) {
        return test.substring(test.lastIndexOf('.') + 1);
    }
}
