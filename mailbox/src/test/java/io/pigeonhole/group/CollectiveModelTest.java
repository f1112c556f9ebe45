package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.group.CollectiveModel.Call;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every collective against {@link CollectiveModel}. With {@code -Dthorough} there are more cases, and 32 ranks. */
class CollectiveModelTest {
    /** Cases of each call at each scale. */
    private static final int[] CASES =
            Boolean.getBoolean("thorough") ? new int[] {60, 60, 10, 6} : new int[] {8, 8, 2, 1};

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 8})
    void everyCollectiveDoesWhatOneProcessWould(int size) {
        try (Ranks ranks = new Ranks(temp.resolve("group"), size)) {
            for (Call call : Call.values()) {
                ranks.each(group -> check(group, call, CASES));
            }
        }
    }

    @Test
    void splitGroupsRunCollectivesOfTheirOwnSideBySide() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 5)) {
            ranks.each(group -> {
                try (Group part = group.split(group.rank() % 2, -group.rank())) {
                    for (Call call : Call.values()) {
                        check(part, call, 2, 2, 1);
                        check(group, call, 1);
                    }
                }
            });
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void thirtyTwoRanks() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 32)) {
            for (Call call : Call.values()) {
                ranks.each(group -> check(group, call, 2, 2, 1, 1));
            }
        }
    }

    private static void check(Group group, Call call, int... cases) {
        Request wildcard = group.request().startReceive(Group.ANY_SOURCE, Group.ANY_TAG, new byte[8], 0, 8);
        SplittableRandom seeds = new SplittableRandom(call.name().hashCode() + group.size());
        for (int scale = 0; scale < cases.length; scale++) {
            for (int i = 0; i < cases[scale]; i++) {
                new CollectiveModel(call, group.size(), group.endpoint.barrier.stagingBytes(), scale, seeds.nextLong())
                        .check(group);
            }
        }
        assertTrue(wildcard.cancel());
    }
}
