package io.pigeonhole.group;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChosenRequestsTest extends PairFixture {
    @Override
    GroupOptions options() {
        return GroupOptions.defaults().withSendTokens(1);
    }

    @Test
    void receivesThatFinishedAsTheyStartedAreEachReturnedOnce() {
        IntStream.range(0, 3).forEach(this::send);
        ranks.settle();
        List<Request> receives = IntStream.range(0, 3).mapToObj(this::receive).toList();
        for (int tag = 0; tag < 3; tag++) {
            assertEquals(tag, bob.awaitAnyOf(receives).attachment());
        }
        assertNull(bob.awaitAnyOf(receives));
    }

    @Test
    void theFirstToEndComesFirstAndLeavesTheGroupsQueue() {
        List<Request> receives = List.of(bob.request(), receive(1), receive(2), receive(3));
        assertNull(bob.awaitAnyOf(receives, Duration.ZERO));
        send(3);
        send(2);
        send(1);
        assertSame(receives.get(3), bob.awaitAnyOf(receives, Duration.ZERO));
        assertTrue(receives.get(2).test());
        assertSame(receives.get(1), bob.awaitAnyOf(receives));
        assertNull(bob.testAny());
    }

    @Test
    void aStandingReceiveOutsideTheSetHoldsNothingUp() {
        Request standing = receive(9);
        List<Request> receives = List.of(receive(1), receive(2));
        send(1);
        assertFalse(bob.awaitAllOf(receives, Duration.ofMillis(1)));
        assertSame(receives.get(0), bob.awaitAnyOf(receives));
        send(2);
        bob.awaitAllOf(receives);
        assertNull(bob.awaitAnyOf(receives));
        assertFalse(standing.isDone());
    }

    @Test
    void aWaitForAllThrowsEachErrorOnceWithoutWaitingForTheRest() {
        List<Request> receives = List.of(receive(1), receive(2));
        alice.send(1, 2, buffer, 0, 1);
        assertThrows(BufferTooSmallException.class, () -> bob.awaitAllOf(receives, Await.PATIENCE));
        send(1);
        assertTrue(bob.awaitAllOf(receives, Await.PATIENCE));
    }

    @Test
    void aWaitForAllSeesTheFailureOfARequestWithACallback() {
        Request called = bob.request((request, status) -> {}).startReceive(0, 2, NOTHING, 0, 0);
        List<Request> receives = List.of(receive(1), called);
        alice.send(1, 2, buffer, 0, 1);
        assertThrows(BufferTooSmallException.class, () -> bob.awaitAllOf(receives, Await.PATIENCE));
    }

    @Test
    void aRequestOfAnotherJoinIsRefused() {
        List<Request> receives = List.of(receive(1));
        assertThrows(IllegalArgumentException.class, () -> alice.awaitAnyOf(receives));
    }

    @Test
    void aCancelledRequestEndsEveryKindOfWait() {
        Request request = receive(1);
        assertTrue(request.cancel());
        assertSame(request, bob.awaitAnyOf(List.of(request)));
        assertTrue(request.status().isCancelled());
        assertTrue(request.await().isCancelled());
        assertTrue(request.test());

        send(1);
        assertFalse(request.startReceive(0, 1, NOTHING, 0, 0).await().isCancelled());
        assertEquals(1, request.attachment());
    }

    @Test
    void aCancelledRequestNeverPassesForOneThatFinished() {
        Request request = receive(1);
        assertTrue(request.cancel());
        assertFalse(request.isDone());
        assertThrows(IllegalStateException.class, request::test);
        assertThrows(IllegalStateException.class, request::status);
        assertTrue(request.await().isCancelled());
    }

    /** This compiles only while {@code awaitAll} has no overload: the assertion takes two kinds of function. */
    @Test
    void aReferenceToAwaitAllIsNotAmbiguous() {
        assertDoesNotThrow(bob::awaitAll);
    }

    @Test
    void aSendCanWaitForAToken() {
        alice.request().startSend(1, 1, NOTHING, 0, 0, SendMode.SYNCHRONOUS);
        assertFalse(alice.awaitSendToken(Duration.ofMillis(1)));
        bob.receive(0, 1, NOTHING, 0, 0);
        assertTrue(alice.awaitSendToken(Await.PATIENCE));
        assertEquals(1, alice.sendTokens());
    }

    @Test
    void aProbeThatDoesNotWaitLeavesNoReceiveBehind() {
        Status status = new Status();
        assertFalse(bob.tryProbe(0, Group.ANY_TAG, status));
        alice.send(1, 4, buffer, 0, 17);
        assertTrue(bob.tryProbe(Group.ANY_SOURCE, Group.ANY_TAG, status));
        assertEquals("17 bytes from rank 0 with tag 4", status.toString());
        assertEquals(17, bob.receive(0, 4, buffer, 0, 17));

        alice.close();
        assertThrows(RankLostException.class, () -> bob.tryProbe(0, 4, status));
    }

    private void send(int tag) {
        alice.send(1, tag, NOTHING, 0, 0);
    }

    private Request receive(int tag) {
        return bob.request().attach(tag).startReceive(0, tag, NOTHING, 0, 0);
    }
}
