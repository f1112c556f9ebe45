package io.pigeonhole.call;

import static io.pigeonhole.MailboxException.Reason.RESPONDER_DIED;
import static io.pigeonhole.MailboxException.Reason.TIMED_OUT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallProcessesTest extends ServiceFixture {
    @Test
    void aCallMayComeFirstAndAPauseIsNoDeath() {
        start(caller, "early");
        try (Child responder = Child.java(CallPeer.class, path)) {
            assertEquals("early", replyOf(caller));
            Await.until("it sleeps", () -> ServiceStatus.of(path).responderState() == ReceiverState.ASLEEP);
            responder.signal("STOP");
            start(caller, "frozen");
            assertFails(TIMED_OUT, false, () -> caller.awaitReply(Duration.ofMillis(500)), "attached but slow");
            responder.signal("CONT");
            start(caller, "thawed");
            assertEquals("thawed", replyOf(caller));
            assertEquals("early", responder.awaitLine("ran "));
            assertEquals("thawed", responder.awaitLine("ran "));
        }
    }

    @Test
    void aDeathReachesEveryCallerAndSaysWhoseCallMayHaveRun() {
        Caller polling = service.caller();
        try (Child responder = Child.java(CallPeer.class, path)) {
            start(caller, "hang");
            responder.awaitLine("ran hang");
            start(polling, "behind");
        }
        assertFails(RESPONDER_DIED, true, () -> replyOf(caller));
        assertFails(RESPONDER_DIED, false, () -> Await.until("it fails", () -> polling.tryReply() != null));
        assertEquals(0, service.responder().poll(ECHO));
    }

    @Test
    void aStandbyServesWhatWasWaitingAndRunsNothingAgain() {
        Caller waiting = service.caller();
        try (Child first = Child.java(CallPeer.class, path)) {
            start(caller, "hang");
            first.awaitLine("ran hang");
            start(waiting, "behind");
            try (Child standby = Child.java(CallPeer.class, path)) {
                first.kill();
                assertEquals("behind", standby.awaitLine("ran "));
                assertEquals("behind", replyOf(waiting));
                assertFails(RESPONDER_DIED, true, caller::tryReply);
                assertEquals(List.of("ready", "ran behind"), standby.lines());
            }
        }
    }

    @Test
    void aDeadCallersCellIsFreeAgainEvenWhileItsCallIsKept() {
        service.caller();
        Responder responder = service.responder();
        long[] ticket = new long[1];
        try (Child dying = Child.java(CallPeer.class, path, "old")) {
            dying.awaitLine("started");
            assertEquals(1, responder.receive((request, reply) -> ticket[0] = responder.keep(), Await.PATIENCE));
            Await.until("it sleeps", () -> Files.exists(path.resolve("bell-2")));
        }
        Caller successor = service.caller();
        start(successor, "new");
        assertNull(responder.claimReply(ticket[0]));
        assertEquals(0, responder.poll(ECHO));
        assertNull(successor.tryReply());
        assertEquals(1, responder.poll(ECHO));
        assertEquals("new", replyOf(successor));
        service.close();
        assertTrue(Service.delete(path) && !Files.exists(path));
    }
}
