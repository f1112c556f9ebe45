package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.layout.ElementType;
import io.pigeonhole.testing.Await;
import io.pigeonhole.window.Window;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CollectivesTest {
    @TempDir
    Path temp;

    private Ranks ranks;

    @BeforeEach
    void join() {
        ranks = new Ranks(temp.resolve("group"), 3);
    }

    @AfterEach
    void close() {
        ranks.close();
        assertFalse(Files.exists(temp.resolve("group")));
    }

    @Test
    void aRankThatHasArrivedHoldsNobodyUpWhileItComputes() {
        ranks.get(0).arrive();
        ranks.get(1).arrive();
        assertThrows(IllegalStateException.class, ranks.get(1)::arrive);
        assertThrows(IllegalStateException.class, ranks.get(2)::awaitBarrier);
        ranks.get(2).barrier();
        ranks.get(2).arrive();
        ranks.get(0).awaitBarrier();
        ranks.get(1).awaitBarrier();

        Thread.currentThread().interrupt();
        assertThrows(MailboxException.class, ranks.get(2)::awaitBarrier);
        assertTrue(Thread.interrupted());
    }

    @Test
    void aBacklogOfCompletedSendsIsInPlaceAfterABarrier() {
        for (int tag = 0; tag < 2000; tag++) {
            ranks.get(1).send(0, tag, new byte[0], 0, 0);
        }
        Request last = ranks.get(0).request().startReceive(1, 1999, new byte[0], 0, 0);
        ranks.each(Group::barrier);
        assertTrue(last.isDone());
    }

    @Test
    void broadcastReachesEveryRankAndNoWildcard() {
        ranks.each(group -> {
            Request wildcard = group.request().startReceive(Group.ANY_SOURCE, Group.ANY_TAG, new byte[1], 0, 1);
            for (int length : new int[] {0, 1, 3_000_000}) {
                byte[] data = Ranks.bytes(length, group.rank());
                group.broadcast(2, data, 0, length);
                assertArrayEquals(Ranks.bytes(length, 2), data);
            }
            assertTrue(wildcard.cancel());
        });
    }

    @Test
    void allReduceCombinesInRankOrder() {
        double[] terms = {1e16, -1e16, 1};
        ranks.each(group -> {
            int rank = group.rank();
            assertEquals(6, group.allReduce(rank + 1L, Reduction.SUM));
            assertEquals(-2, group.allReduce(-rank, Reduction.MIN));
            assertEquals(1e16, group.allReduce(terms[rank], Reduction.MAX));
            assertEquals(1.0, group.allReduce(terms[rank], Reduction.SUM));

            long[] longs = LongStream.range(0, 20_000).map(i -> i * rank).toArray();
            group.allReduce(longs, Reduction.MAX);
            assertArrayEquals(LongStream.range(0, 20_000).map(i -> i * 2).toArray(), longs);

            double[] doubles = {terms[rank], rank};
            group.allReduce(doubles, Reduction.SUM);
            assertArrayEquals(new double[] {1, 3}, doubles);
            doubles[1] = rank - 0.5;
            group.allReduce(doubles, Reduction.MIN);
            assertArrayEquals(new double[] {1, -0.5}, doubles);
        });
    }

    @Test
    void callsThatDifferFailOnEveryRankAndTheGroupGoesOn() {
        ranks.each(group -> {
            long[] values = new long[group.rank() == 1 ? 3 : 2];
            String message = assertThrows(MailboxException.class, () -> group.allReduce(values, Reduction.SUM))
                    .getMessage();
            assertTrue(message.contains("rank 1 called allReduce SUM of long[3]"), message);
            assertEquals(3, group.allReduce(1, Reduction.SUM));
        });
    }

    @Test
    void windowsAreAllocatedOnEveryRankOrOnNone() {
        ranks.each(group -> {
            RuntimeException failure =
                    assertThrows(RuntimeException.class, () -> group.allocateWindows(group.rank() == 1 ? -1 : 8));
            assertEquals(group.rank() != 1, failure.getMessage().startsWith("rank 1 could not allocate"));

            List<Window> windows = group.allocateWindows(8L * (group.rank() + 1));
            assertEquals(
                    List.of(8L, 16L, 24L),
                    windows.stream().map(Window::byteSize).toList());
            windows.forEach(window -> window.getAndAddLong(0, 1));
            group.barrier();
            assertEquals(3, windows.get(group.rank()).getLongAcquire(0));
        });
    }

    @Test
    void oneCallFreesTheWindowsOfEveryRankOrOfNone() {
        ranks.each(group -> {
            List<Window> first = group.allocateWindows(8);
            List<Window> second = group.allocateWindows(8);
            assertThrows(MailboxException.class, () -> group.freeWindows(group.rank() == 1 ? second : first));
            assertThrows(RuntimeException.class, () -> group.freeWindows(group.rank() == 1 ? List.of() : first));
            first.forEach(window -> window.getAndAddLong(0, 1));
            group.freeWindows(first);
            assertTrue(first.stream().allMatch(Window::isClosed));
            first.forEach(window -> assertFalse(Files.exists(window.handle().path())));
            second.forEach(window -> window.getAndAddLong(0, 1));
            group.freeWindows(second);
        });
        Await.until("no window is mapped", () -> {
            System.gc();
            return assertDoesNotThrow(() -> Files.readAllLines(Path.of("/proc/self/maps"))).stream()
                    .noneMatch(line -> line.contains(temp.toString()) && line.contains(".window-"));
        });
    }

    @Test
    void aRankThatDiesHalfwayThroughABroadcastLeavesNobodyWaitingForTheRoot() {
        Endpoint dying = ranks.get(2).endpoint;
        dying.barrier.arrive(Signature.of(Signature.BROADCAST, 1, ElementType.BYTE, 2_000_000), 0);
        dying.resources.close();
        ranks.forget(2);
        ranks.each(group -> {
            assertEquals(
                    2,
                    assertThrows(RankLostException.class, () -> group.broadcast(1, new byte[2_000_000], 0, 2_000_000))
                            .rank());
            group.send(1 - group.rank(), 0, new byte[0], 0, 0);
            group.receive(1 - group.rank(), 0, new byte[0], 0, 0);
        });
    }

    @Test
    void aRankThatClosedFailsACollectiveButNotAWildcardReceive() {
        Request wildcard = ranks.get(0).request().startReceive(Group.ANY_SOURCE, 1, new byte[0], 0, 0);
        ranks.get(2).close();
        assertEquals(
                2,
                assertThrows(RankLostException.class, () -> ranks.get(0).broadcast(1, new byte[1], 0, 1))
                        .rank());
        ranks.get(1).send(0, 1, new byte[0], 0, 0);
        assertEquals(1, wildcard.await().source());
    }
}
