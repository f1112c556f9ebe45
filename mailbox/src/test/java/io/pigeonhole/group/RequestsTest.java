package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Await;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowRevokedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.SleepingMillisIdleStrategy;
import org.junit.jupiter.api.Test;

class RequestsTest extends PairFixture {
    @Override
    GroupOptions options() {
        return GroupOptions.defaults().withSendTokens(2);
    }

    @Test
    void tokensBoundTheOutstandingSends() {
        Request first = alice.request().startSend(1, 1, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
        alice.request().startSend(1, 2, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
        assertEquals(0, alice.sendTokens());
        assertThrows(
                MailboxBusyException.class, () -> alice.request().startSend(1, 3, NOTHING, 0, 0, SendMode.BUFFERED));
        alice.send(1, 4, NOTHING, 0, 0);

        bob.receive(0, 1, NOTHING, 0, 0);
        first.await();
        assertEquals(1, alice.sendTokens());
    }

    @Test
    void requestsAreReapedOnceInTheOrderInWhichTheyFinish() {
        List<Request> receives = IntStream.range(0, 100_000)
                .mapToObj(tag -> bob.request().startReceive(0, tag, NOTHING, 0, 0))
                .toList();
        for (int tag : new int[] {99_999, 5, 7, 50_000}) {
            alice.send(1, tag, NOTHING, 0, 0);
        }
        assertSame(receives.get(99_999), bob.testAny());
        assertTrue(receives.get(7).test());
        assertSame(receives.get(5), bob.awaitAny(Await.PATIENCE));
        assertSame(receives.get(50_000), bob.testAny());
        assertNull(bob.awaitAny(Duration.ofMillis(5)));
    }

    @Test
    void whatFinishesAtOnceIsNeverQueued() {
        assertTrue(alice.request()
                .startSend(1, 1, NOTHING, 0, 0, SendMode.BUFFERED)
                .isDone());
        bob.poke();
        List<Integer> tags = new ArrayList<>();
        bob.request((request, status) -> tags.add(status.tag())).startReceive(0, Group.ANY_TAG, NOTHING, 0, 0);

        assertEquals(List.of(1), tags);
        assertNull(alice.awaitAny(Duration.ofDays(1)));
        assertEquals(0, bob.poke());
    }

    @Test
    void aRequestInUseCannotBeStartedAgainOrRead() {
        Request request = bob.request();
        assertThrows(IllegalStateException.class, request::await);
        request.startReceive(0, 1, NOTHING, 0, 0);
        assertThrows(IllegalStateException.class, () -> request.startReceive(0, 2, NOTHING, 0, 0));
        assertThrows(IllegalStateException.class, request::status);
        assertEquals(
                "a receive from rank 0 with tag 1 has not finished after 1 ms",
                assertThrows(MailboxTimeoutException.class, () -> request.await(Duration.ofMillis(1)))
                        .getMessage());

        alice.send(1, 1, NOTHING, 0, 0);
        bob.poke();
        request.startReceive(0, 2, NOTHING, 0, 0);
        assertNull(bob.testAny());
    }

    @Test
    void aSendCanBeCancelledUntilSomeOfItHasLeft() {
        Request offered = alice.request().startSend(1, 1, new byte[1 << 20], 0, 1 << 20, SendMode.BUFFERED);
        Request queued = alice.request();
        while (queued.startSend(1, 2, buffer, 0, buffer.length, SendMode.BUFFERED)
                .isDone()) {
            assertFalse(queued.cancel());
        }
        assertFalse(offered.cancel());
        assertTrue(queued.cancel());
        assertEquals(1, alice.sendTokens());
    }

    @Test
    void aCallbackThatRestartsItsRequestDoesNotNest() {
        int count = 3000;
        for (int tag = 0; tag < count; tag++) {
            alice.send(1, tag, NOTHING, 0, 0);
            bob.poke();
        }
        List<Integer> tags = new ArrayList<>();
        bob.request((request, status) -> {
                    int tag = status.tag();
                    if (tag < count - 1) {
                        request.startReceive(0, Group.ANY_TAG, NOTHING, 0, 0);
                    }
                    tags.add(tag);
                })
                .startReceive(0, Group.ANY_TAG, NOTHING, 0, 0);
        bob.awaitAll();
        assertEquals(IntStream.range(0, count).boxed().toList(), tags);
    }

    @Test
    void aCallbackThatWaitsIsRefusedAndTheOthersStillRun() {
        bob.request((request, status) -> bob.barrier()).startReceive(0, 1, NOTHING, 0, 0);
        List<Integer> tags = new ArrayList<>();
        bob.request((request, status) -> tags.add(status.tag())).startReceive(0, 2, NOTHING, 0, 0);
        alice.send(1, 1, NOTHING, 0, 0);
        alice.send(1, 2, NOTHING, 0, 0);

        assertThrows(IllegalStateException.class, bob::poke);
        bob.poke();
        assertEquals(List.of(2), tags);
        ranks.each(Group::barrier);
    }

    @Test
    void anAgentRunsTheCallbacks() {
        CompletableFuture<String> thread = new CompletableFuture<>();
        bob.request((request, status) -> thread.complete(Thread.currentThread().getName()))
                .startReceive(0, 1, NOTHING, 0, 0);
        try (AgentRunner runner =
                new AgentRunner(new SleepingMillisIdleStrategy(), thread::completeExceptionally, null, bob.asAgent())) {
            AgentRunner.startOnThread(runner);
            alice.send(1, 1, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
            assertEquals("pigeonhole-rank-1", Ranks.result(thread));
        }
    }

    @Test
    void aPutFinishesAtOnceAndReportsARevokedWindow() {
        Window owned = Window.allocate(temp.resolve("window"), 8);
        try (Window window = Window.open(owned.handle())) {
            Request put = alice.request().startPut(window, 0, new byte[] {9}, 0, 1);
            assertEquals(1, put.status().orThrow().length());
            assertEquals(9, owned.getLongAcquire(0));
            owned.close();
            assertInstanceOf(
                    WindowRevokedException.class,
                    put.startPut(window, 0, buffer, 0, 1).status().error());
        }
    }
}
