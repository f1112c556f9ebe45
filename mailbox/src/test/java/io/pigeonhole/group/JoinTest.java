package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.membership.Member;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.progress.Startup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JoinTest {
    private static final GroupOptions IMPATIENT = GroupOptions.defaults().withJoinTimeout(Duration.ofMillis(50));

    @TempDir
    Path temp;

    @Test
    void theTimeoutNamesTheMissingAndLeavesNothing() {
        String message = assertThrows(MailboxTimeoutException.class, () -> Group.join(directory(), 1, 4, IMPATIENT))
                .getMessage();
        assertTrue(message.endsWith("have not joined: [0, 2, 3]"), message);
        assertFalse(Files.exists(directory()));
    }

    @Test
    void aGroupThatIsRunningTakesInNoNewcomer() {
        try (Ranks ranks = new Ranks(directory(), 2)) {
            assertThrows(MailboxBusyException.class, () -> Group.join(directory(), 0, 2));
            ranks.get(1).close();
            assertThrows(MailboxTimeoutException.class, () -> Group.join(directory(), 1, 2, IMPATIENT));
            assertThrows(RankLostException.class, ranks.get(0)::barrier);
        }
    }

    @Test
    void aNewcomerLeavesTheMailboxesOfARunningGroupAlone() throws IOException {
        try (Ranks ranks = new Ranks(directory(), 2);
                Stream<Path> listing = Files.list(directory())) {
            List<Path> inUse = listing.toList();
            ranks.get(1).close();
            assertThrows(MailboxTimeoutException.class, () -> Group.join(directory(), 1, 2, IMPATIENT));
            assertEquals(List.of(), inUse.stream().filter(Files::notExists).toList());
        }
        assertFalse(Files.exists(directory()));
    }

    @Test
    void ranksThatDisagreeOnTheSizeAreTold() throws IOException {
        try (RankResources other = new RankResources(directory(), Member.fresh(0, 3))) {
            String message = assertThrows(MailboxException.class, () -> Group.join(directory(), 1, 2))
                    .getMessage();
            assertTrue(message.contains("expects 2 ranks, but rank 0 expects " + other.size), message);
        }
    }

    @Test
    void ranksCanCloseAndJoinAgainAtOnceWithoutMixingRuns() {
        List<Future<Integer>> runs = IntStream.range(0, 3)
                .mapToObj(rank -> Ranks.inBackground(() -> {
                    for (int run = 0; run < 20; run++) {
                        try (Group group = Group.join(directory(), rank, 3)) {
                            group.send((rank + 1) % 3, run, new byte[0], 0, 0);
                            assertEquals(
                                    run,
                                    group.probe((rank + 2) % 3, Group.ANY_TAG).tag());
                            group.barrier();
                        }
                    }
                    return rank;
                }))
                .toList();
        Ranks.awaitAll(runs);
        assertFalse(Files.exists(directory()));
    }

    @Test
    void twoGroupsNeverMix() {
        try (Ranks first = new Ranks(directory(), 2);
                Ranks second = new Ranks(temp.resolve("second"), 2)) {
            first.get(0).send(1, 1, new byte[0], 0, 0);
            second.get(0).send(1, 2, new byte[0], 0, 0);
            assertEquals(2, second.get(1).probe(0, Group.ANY_TAG).tag());
            assertEquals(1, first.get(1).probe(0, Group.ANY_TAG).tag());
        }
    }

    @Test
    void closingLeavesOtherFilesAlone() throws IOException {
        Path notes = Files.writeString(temp.resolve("rank-0-notes.txt"), "mine");
        try (Group alone = Group.join(temp, 0, 1)) {
            assertEquals(7, alone.allReduce(7, Reduction.SUM));
            assertEquals(1, alone.allocateWindows(8).size());
        }
        try (Stream<Path> left = Files.list(temp)) {
            assertEquals(List.of(notes), left.toList());
        }
    }

    @Test
    void badArgumentsAndEnvironmentsAreRefused() {
        assertThrows(IllegalArgumentException.class, () -> Group.join(directory(), 2, 2));
        assertThrows(IllegalArgumentException.class, () -> Group.join(directory(), 0, 129));
        assertEquals(
                "PIGEONHOLE_GROUP is not set; start the ranks with 'pigeonhole run -n N -- COMMAND'",
                refusal(Map.of()));
        assertEquals(
                "PIGEONHOLE_SIZE must be a whole number, not 'two'",
                refusal(Map.of(
                        "PIGEONHOLE_GROUP",
                        directory().toString(),
                        "PIGEONHOLE_RANK",
                        " 0\r",
                        "PIGEONHOLE_SIZE",
                        "two")));
        assertFalse(Files.exists(directory()));
    }

    private static String refusal(Map<String, String> environment) {
        return assertThrows(MailboxException.class, () -> Startup.join(environment, IMPATIENT.limits))
                .getMessage();
    }

    private Path directory() {
        return temp.resolve("group");
    }
}
