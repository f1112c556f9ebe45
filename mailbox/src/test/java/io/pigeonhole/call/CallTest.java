package io.pigeonhole.call;

import static io.pigeonhole.MailboxException.Reason.HANDLER_THREW;
import static io.pigeonhole.MailboxException.Reason.OTHER;
import static io.pigeonhole.MailboxException.Reason.RESPONDER_DIED;
import static io.pigeonhole.MailboxException.Reason.TIMED_OUT;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.testing.Allocation;
import io.pigeonhole.testing.Await;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Both sides on one thread, so that each test decides the order of their steps. */
class CallTest extends ServiceFixture {
    private Responder responder;
    private long ticket;
    private final CallHandler keep = (request, reply) -> ticket = responder.keep();

    @BeforeEach
    void respond() {
        responder = service.responder();
    }

    @Test
    void everySizeComesBackFromEverySource() {
        Random random = new Random(1);
        for (int size = 0; size <= MAX; size++) {
            byte[] bytes = new byte[size];
            random.nextBytes(bytes);
            for (int source = 0; source < 3; source++) {
                switch (source) {
                    case 0 -> caller.start(size, bytes, 0, size);
                    case 1 ->
                        caller.start(size, ByteBuffer.allocateDirect(size + 3).put(3, bytes), 3, size);
                    default ->
                        caller.claim(size, random.nextInt(size, MAX + 1))
                                .putBytes(0, bytes, 0, size)
                                .commit(size);
                }
                assertNull(caller.tryReply());
                assertEquals(1, responder.poll(ECHO));
                Message reply = caller.tryReply();
                assertArrayEquals(bytes, reply.toByteArray());
                assertEquals(size, reply.tag());
            }
        }
    }

    @Test
    void aHandlerReadsTheRequestWhileItWritesTheReply() {
        start(caller, "abc");
        responder.poll((request, reply) -> {
            for (int i = 0; i < 3; i++) {
                reply.putByte(i, request.getByte(2 - i));
            }
            reply.commit(3);
            assertSays(IllegalStateException.class, request::length, "until the reply's commit");
        });
        Message reply = caller.tryReply();
        assertEquals("cba", text(reply));
        start(caller, "next");
        assertSays(IllegalStateException.class, reply::length, "until the next call");
    }

    @Test
    void noCommitIsAnEmptyReplyAndAnAbortedRequestIsNoCall() {
        caller.claim(0, 8).putLong(0, 1).close();
        assertEquals(0, responder.poll(ECHO));
        start(caller, "a");
        assertEquals(1, responder.poll((request, reply) -> reply.putLong(0, 1)));
        assertEquals("", replyOf(caller));
    }

    @Test
    void callersAreServedInTurn() {
        List<Caller> callers = List.of(caller, service.caller(), service.caller());
        callers.forEach(each -> start(each, "a"));
        List<Integer> order = new ArrayList<>();
        for (int poll = 0; poll < 2; poll++) {
            assertEquals(3, responder.poll((request, reply) -> {
                Caller served = callers.get(request.slot());
                order.add(request.slot());
                reply.commit(0);
                replyOf(served);
                start(served, "again");
            }));
        }
        assertEquals(List.of(0, 1, 2, 0, 1, 2), order);
    }

    @Test
    void anExceptionFailsTheCallWithItsText() {
        start(caller, "a");
        assertEquals(1, responder.poll((request, reply) -> {
            throw new IllegalStateException("no pr\u00efce " + "\u00e9".repeat(5000));
        }));
        assertFails(HANDLER_THREW, true, caller::tryReply, "IllegalStateException: no pr\u00efce", "\u00e9; the call");
    }

    @Test
    void anErrorOrAnExceptionAfterTheCommitReachesThePoll() {
        start(caller, "a");
        assertThrows(
                StackOverflowError.class,
                () -> responder.poll((request, reply) -> {
                    throw new StackOverflowError();
                }));
        assertFails(HANDLER_THREW, true, caller::tryReply, "StackOverflowError");
        start(caller, "b");
        assertThrows(
                ArithmeticException.class,
                () -> responder.poll((request, reply) -> {
                    ECHO.onCall(request, reply);
                    throw new ArithmeticException();
                }));
        assertEquals("b", replyOf(caller));
    }

    @Test
    void whatIsTooLargeNamesTheLimitAndTheOption() {
        byte[] large = new byte[MAX + 1];
        String[] words = {"at most 700 bytes", "ServiceOptions.withMaxMessageBytes"};
        assertSays(IllegalArgumentException.class, () -> caller.start(0, large, 0, MAX + 1), words);
        assertSays(IllegalArgumentException.class, () -> caller.claim(0, MAX + 1), words);
        for (CallHandler handler : List.<CallHandler>of(
                (request, reply) -> reply.putBytes(0, large, 0, MAX + 1), (request, reply) -> reply.commit(MAX + 1))) {
            start(caller, "a");
            responder.poll(handler);
            assertFails(HANDLER_THREW, true, caller::tryReply, words);
        }
    }

    @Test
    void aCallThatTimedOutUntakenNeverRuns() {
        start(caller, "a");
        assertFails(TIMED_OUT, false, () -> caller.awaitReply(Duration.ofMillis(2)), "2 ms", "attached but slow");
        assertEquals(0, responder.poll(ECHO));
    }

    @Test
    void aLateReplyNeverAnswersTheNextCall() {
        start(caller, "first");
        responder.poll((request, reply) -> {
            assertFails(TIMED_OUT, true, () -> caller.awaitReply(ZERO));
            start(caller, "second");
            assertFails(TIMED_OUT, false, () -> caller.awaitReply(ZERO), "an earlier call");
            caller.claim(0, MAX).putByte(0, (byte) '3').commit(1);
            assertEquals("first", text(request));
            ECHO.onCall(request, reply);
        });
        assertNull(caller.tryReply());
        assertEquals(1, responder.poll(ECHO));
        assertEquals("3", replyOf(caller));
    }

    @Test
    void aKeptCallIsAnsweredOnceBetweenPollsOrInAnotherHandler() {
        start(caller, "a");
        assertEquals(1, responder.poll(keep));
        assertEquals(0, responder.poll(ECHO));
        responder.claimReply(ticket).close();
        assertNull(caller.tryReply());
        responder.claimReply(ticket).putByte(0, (byte) 'x').commit(1);
        assertEquals("x", replyOf(caller));
        assertNull(responder.claimReply(ticket));

        start(caller, "b");
        responder.poll(keep);
        Caller other = service.caller();
        start(other, "c");
        responder.poll((request, reply) -> {
            reply.putByte(0, (byte) 'y');
            responder.claimReply(ticket).putByte(0, (byte) 'z').commit(1);
            reply.commit(1);
        });
        assertEquals("z y", replyOf(caller) + " " + replyOf(other));

        start(caller, "d");
        responder.poll(keep);
        assertTrue(responder.fail(ticket, "rejected"));
        assertFails(HANDLER_THREW, true, caller::tryReply, "rejected");
    }

    @Test
    void aKeptCallThatIsGivenUpFreesItsCellAndVoidsItsTicket() {
        start(caller, "a");
        responder.poll(keep);
        long old = ticket;
        Claim late = responder.claimReply(old);
        assertFails(TIMED_OUT, true, () -> caller.awaitReply(ZERO));
        start(caller, "b");
        assertEquals(0, responder.poll(keep));
        assertNull(caller.tryReply());
        assertEquals(1, responder.poll(keep));
        assertEquals(0, late.commit(1));
        assertFalse(responder.fail(old, "late"));
        assertFalse(responder.fail(-1, "never"));
        assertNull(caller.tryReply());
    }

    @Test
    void aCallerHearsOfAClosedResponderOnceAndThenWaitsForTheNext() {
        start(caller, "a");
        responder.poll(keep);
        responder.close();
        assertFails(RESPONDER_DIED, true, () -> caller.awaitReply(Await.PATIENCE));
        start(caller, "b");
        assertFails(TIMED_OUT, false, () -> caller.awaitReply(ZERO), "no responder");
        start(caller, "c");
        Responder next = service.responder();
        assertNull(caller.tryReply());
        assertEquals(1, next.poll(ECHO));
        assertEquals("c", replyOf(caller));
    }

    @Test
    void anInterruptOrACloseWithdrawsTheCall() {
        start(caller, "a");
        Thread.currentThread().interrupt();
        assertFails(OTHER, false, () -> caller.awaitReply(Await.PATIENCE), "interrupted");
        assertTrue(Thread.interrupted());
        start(caller, "b");
        caller.close();
        assertEquals(0, responder.poll(ECHO));
    }

    @Test
    void misuseIsExplained() {
        assertSays(IllegalStateException.class, caller::tryReply, "no call outstanding");
        assertSays(IllegalStateException.class, responder::keep, "only a handler");
        assertSays(IllegalArgumentException.class, () -> caller.claim(-1, 0), "tag");
        start(caller, "a");
        assertSays(IllegalStateException.class, () -> start(caller, "b"), "has a call outstanding");
        responder.poll((request, reply) -> request.defer());
        assertFails(HANDLER_THREW, true, caller::tryReply, "Responder.keep()");
    }

    @Test
    void callsAllocateNothing() {
        byte[] bytes = new byte[100];
        CallHandler answer =
                (request, reply) -> reply.putLong(0, request.getLong(0)).commit(8);
        Allocation.assertNone(() -> {
            for (int i = 0; i < 2000; i++) {
                caller.start(0, bytes, 0, bytes.length);
                responder.poll(answer);
                caller.awaitReply(ZERO);
                caller.claim(0, 8).commit(8);
                responder.poll(keep);
                responder.claimReply(ticket).commit(8);
                caller.tryReply();
            }
        });
    }
}
