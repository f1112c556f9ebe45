package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.testing.Allocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The edges of collectives that the model does not reach. */
class CollectiveMishapsTest {
    @TempDir
    Path temp;

    @Test
    void aBarrierCanBeTestedWithoutWaiting() {
        try (Ranks ranks = join(2)) {
            Group alice = ranks.get(0);
            Group bob = ranks.get(1);
            Request receive = alice.request().startReceive(1, 5, new byte[1], 0, 1);
            assertThrows(IllegalStateException.class, alice::testBarrier);
            alice.arrive();
            assertFalse(alice.testBarrier());
            assertThrows(IllegalStateException.class, () -> alice.allReduce(1, Reduction.SUM));
            bob.send(0, 5, new byte[1], 0, 1);
            bob.arrive();
            assertTrue(alice.testBarrier());
            assertTrue(receive.isDone());
            assertTrue(bob.testBarrier());

            alice.arrive();
            bob.close();
            assertEquals(
                    1, assertThrows(RankLostException.class, () -> test(alice)).rank());
        }
    }

    private static void test(Group group) {
        while (!group.testBarrier()) {
            Thread.onSpinWait();
        }
    }

    @Test
    void countsThatDisagreeFailOnEveryRankAndWriteNothing() {
        try (Ranks ranks = join(3)) {
            ranks.each(group -> {
                int[] expected = {1, 1, group.rank() == 1 ? 2 : 1};
                int[] received = new int[4];
                Elements send = Elements.of(new int[] {7, 7, 7});
                MailboxException error = assertThrows(
                        MailboxException.class,
                        () -> group.allToAll(send, new int[] {1, 1, 1}, Elements.of(received), expected));
                assertTrue(error.getMessage().contains("rank 2 sends 1 elements to rank 1, which expects 2"));
                assertArrayEquals(new int[4], received);
                assertEquals(3, group.allReduce(1, Reduction.SUM));
            });
        }
    }

    @Test
    void aRanksOwnBlockMayStayInPlace() {
        try (Ranks ranks = join(3)) {
            ranks.each(group -> {
                int[] all = new int[3];
                all[group.rank()] = 10 + group.rank();
                group.allGather(Elements.of(all, group.rank(), 1), Elements.of(all));
                assertArrayEquals(new int[] {10, 11, 12}, all);
            });
        }
    }

    @Test
    void aLocationFollowsItsValueEvenIfThatIsNotANumber() {
        double[] best = {1, 0, 0.0, 0, Double.NaN, 5};
        Reduction.MIN_LOCATION.combine(best, new double[] {Double.NaN, 1, -0.0, 1, Double.NaN, 1}, 6);
        assertArrayEquals(new double[] {Double.NaN, 1, -0.0, 1, Double.NaN, 1}, best);
    }

    @Test
    void aReducerThatFailsClosesItsRanksGroupAndLeavesNobodyWaiting() {
        try (Ranks ranks = join(3)) {
            ranks.each(group -> {
                Reducer<long[]> meddler = (result, next, count) -> {
                    if (count > 0 && group.rank() == 1) {
                        group.barrier();
                    }
                };
                Class<? extends RuntimeException> expected =
                        group.rank() == 1 ? IllegalStateException.class : RankLostException.class;
                assertThrows(expected, () -> group.allReduce(Elements.of(new long[10_000]), meddler));
            });
            assertThrows(IllegalStateException.class, ranks.get(1)::poke);
        }
    }

    @Test
    void aRunOfBarriersThatNeverWaitStillMovesMessages() {
        try (Ranks ranks = join(2)) {
            Group alice = ranks.get(0);
            Group bob = ranks.get(1);
            Request send = alice.request().startSend(1, 0, new byte[1 << 20], 0, 1 << 20, SendMode.DELIVERED);
            for (int round = 0; round < 1000; round++) {
                alice.arrive();
                bob.barrier();
                alice.awaitBarrier();
            }
            assertTrue(send.isDone());
        }
    }

    @Test
    void aSplitWhoseFileCannotBeMadeFailsOnEveryRank() throws IOException {
        try (Ranks ranks = join(3)) {
            Path obstacle = Files.createFile(ranks.get(1).endpoint.file("split-1.collectives"));
            ranks.each(group -> {
                String message = assertThrows(MailboxException.class, () -> group.split(group.rank() % 2, 0))
                        .getMessage();
                assertEquals(group.rank() != 1, message.startsWith("rank 1 could not split"), message);
            });
            Files.delete(obstacle);
            ranks.each(group -> assertEquals(
                    2 - group.rank() % 2, group.split(group.rank() % 2, 0).allReduce(1, Reduction.SUM)));
        }
    }

    @Test
    void warmCollectivesAllocateNothing() {
        Elements values = Elements.of(new double[10_000]);
        Elements others = Elements.of(new double[10_000]);
        int[] counts = {10_000};
        try (Group alone = Group.join(temp.resolve("group"), 0, 1)) {
            Allocation.assertNone(() -> {
                alone.barrier();
                alone.allReduce(1.0, Reduction.MAX);
                alone.allReduce(values, Reduction.SUM);
                alone.broadcast(0, values);
                alone.allToAll(values, counts, others, counts);
            });
        }
    }

    private Ranks join(int size) {
        return new Ranks(temp.resolve("group"), size);
    }
}
