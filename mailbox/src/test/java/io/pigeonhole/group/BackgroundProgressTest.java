package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackgroundProgressTest {
    static final int LENGTH = 100_000;
    static final GroupOptions OPTIONS = GroupOptions.defaults().withBackgroundProgress(true);

    @TempDir
    Path temp;

    /** The other process makes no call between starting its two requests and being told to go on. */
    @Test
    void sendsCompleteBothWaysWhileARankComputes() {
        Path directory = temp.resolve("group");
        try (Child computing = Rank.start("compute", directory, 1, 2);
                Group group = Group.join(directory, 0, 2)) {
            computing.awaitLine("idle");
            byte[] data = new byte[LENGTH];
            group.request().startReceive(1, 1, Elements.of(data)).await(Await.PATIENCE);
            assertArrayEquals(Ranks.bytes(LENGTH, 1), data);
            group.request()
                    .startSend(1, 2, Elements.of(Ranks.bytes(LENGTH, 2)), SendMode.DELIVERED)
                    .await(Await.PATIENCE);
            computing.tell("go on");
            computing.awaitSuccess();
        }
    }

    @Test
    void aCallbackWaitsForTheOwnersNextCall() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 2, OPTIONS)) {
            List<Thread> callers = new ArrayList<>();
            byte[] none = {};
            ranks.get(1)
                    .request((request, status) -> callers.add(Thread.currentThread()))
                    .startReceive(0, 1, none, 0, 0);
            ranks.get(0)
                    .request()
                    .startSend(1, 1, none, 0, 0, SendMode.SYNCHRONOUS)
                    .await(Await.PATIENCE);
            assertEquals(List.of(), callers);
            ranks.get(1).poke();
            assertEquals(List.of(Thread.currentThread()), callers);
        }
    }

    @Test
    void theThreadRunsOnlyByChoiceAndEndsWithTheGroup() {
        Set<Thread> before = progressThreads();
        try (Group plain = Group.join(temp.resolve("plain"), 0, 1)) {
            plain.barrier();
            assertTrue(before.containsAll(progressThreads()));
        }
        try (Group group = Group.join(temp.resolve("group"), 0, 1, OPTIONS)) {
            group.split(0, 0).close();
            assertFalse(before.containsAll(progressThreads()));
        }
        Await.until("the thread ends", () -> before.containsAll(progressThreads()));
    }

    /** The pauses let each rank's thread take the engine at every stage of a transfer, a barrier and a split. */
    @Test
    void nothingIsLostAsTheEngineChangesHands() {
        try (Ranks ranks = new Ranks(temp.resolve("group"), 3, OPTIONS)) {
            ranks.each(all -> {
                Random pauses = new Random(all.rank());
                Random lengths = new Random(9);
                Group ring = all.split(0, 0);
                List<Request> requests = List.of(ring.request(), ring.request());
                int previous = (all.rank() + 2) % 3;
                for (int round = 0; round < 100; round++) {
                    byte[] in = new byte[lengths.nextInt(1 << lengths.nextInt(21))];
                    byte[] out = Ranks.bytes(in.length, 3L * round + all.rank());
                    requests.get(0).startSend((all.rank() + 1) % 3, round, Elements.of(out), SendMode.DELIVERED);
                    LockSupport.parkNanos(pauses.nextInt(2_000_000));
                    requests.get(1).startReceive(previous, round, Elements.of(in));
                    LockSupport.parkNanos(pauses.nextInt(2_000_000));
                    assertEquals(3L * round, all.allReduce(round, Reduction.SUM));
                    ring.awaitAllOf(requests);
                    assertArrayEquals(Ranks.bytes(in.length, 3L * round + previous), in);
                }
            });
        }
    }

    private static Set<Thread> progressThreads() {
        Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
        threads.removeIf(thread -> !thread.getName().startsWith("pigeonhole-progress"));
        return threads;
    }
}
