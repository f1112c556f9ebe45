package io.pigeonhole.call;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class ServiceTest extends ServiceFixture {
    @Test
    void theLimitsOnPeersAreNamed() {
        service.caller();
        Caller last = service.caller();
        assertEquals(
                Reason.NO_FREE_CELL,
                assertSays(MailboxBusyException.class, service::caller, "3 callers", "withCallers")
                        .reason());
        last.close();
        service.caller();
        service.responder();
        assertEquals(
                Reason.RESPONDER_ATTACHED,
                assertSays(MailboxBusyException.class, service::responder, "limit is one", "responder(Duration)")
                        .reason());
        assertSays(MailboxTimeoutException.class, () -> service.responder(Duration.ZERO), "live responder");
    }

    @Test
    void anotherKindOrOtherOptionsAreRefused() {
        assertSays(MailboxException.class, () -> Mailbox.open(path), "is a service, not a mailbox");
        Path orders = temp.resolve("orders");
        Mailbox.open(orders).close();
        assertSays(MailboxException.class, () -> Service.open(orders), "is a mailbox, not a service");
        assertSays(
                MailboxException.class,
                () -> Service.open(path, ServiceOptions.defaults().withCallers(4)),
                "3 callers",
                "withCallers(4)");
        try (Service again = Service.open(path)) {
            assertEquals(ServiceOptions.defaults().withCallers(3).withMaxMessageBytes(MAX), again.options());
        }
    }

    @Test
    void theStatusFollowsACall() {
        start(caller, "a");
        assertEquals(CellStatus.CallState.WAITING, cell().callState());
        Responder responder = service.responder();
        responder.poll((request, reply) -> assertEquals(CellStatus.CallState.TAKEN, cell().callState()));
        replyOf(caller);
        assertEquals("cell 0 alive=true pid=" + ProcessHandle.current().pid() + " calls=1 IDLE", cell().toString());
        caller.close();
        assertFalse(cell().isCallerAlive());
    }

    @Test
    void aRequestAndAReplyEachRingTheirSleepersSelector() throws IOException {
        Responder responder = service.responder();
        try (Selector responders = Selector.open();
                Selector callers = Selector.open()) {
            responder.poll(ECHO);
            responder.prepareSelect(responders);
            assertEquals(0, responders.selectNow());
            start(caller, "a");
            assertEquals(1, responders.select(Await.PATIENCE.toMillis()));
            caller.prepareSelect(callers);
            assertEquals(0, callers.selectNow());
            assertEquals(1, responder.poll(ECHO));
            assertEquals(1, callers.select(Await.PATIENCE.toMillis()));
            assertEquals("a", text(caller.tryReply()));
        }
        assertThrows(MailboxBusyException.class, () -> Service.delete(path));
        service.close();
        assertTrue(Service.delete(path));
        assertFalse(Files.exists(path));
    }

    @Test
    void aCloseFromAnotherThreadEndsAWait() {
        start(caller, "a");
        CompletableFuture<String> reply = CompletableFuture.supplyAsync(() -> replyOf(caller));
        Await.until("the caller sleeps", () -> Files.exists(path.resolve("bell-0")));
        service.close();
        assertInstanceOf(
                IllegalStateException.class,
                assertThrows(CompletionException.class, reply::join).getCause());
        assertEquals(CellStatus.CallState.IDLE, cell().callState());
    }

    @Test
    void deletedFilesEndAWait() throws IOException {
        Responder responder = service.responder();
        Files.delete(path.resolve("cells"));
        assertSays(MailboxException.class, () -> responder.receive(ECHO, Await.PATIENCE), "deleted");
        start(caller, "a");
        assertFails(Reason.OTHER, false, () -> replyOf(caller), "deleted");
    }

    private CellStatus cell() {
        return ServiceStatus.of(path).cells().get(0);
    }

    @Test
    void aLimitLeavesTheOtherCallersForTheNextPollInTurn() {
        Responder responder = service.responder();
        Caller second = service.caller();
        start(caller, "1");
        start(second, "2");
        start(service.caller(), "3");
        assertEquals(0, responder.poll(ECHO, 0));
        assertEquals(1, responder.receive(ECHO, 1, Await.PATIENCE));
        assertEquals("1", replyOf(caller));
        start(caller, "4");
        assertEquals(1, responder.poll(ECHO, 1));
        assertEquals("2", replyOf(second));
        assertEquals(2, responder.receive(ECHO, Await.PATIENCE));
        assertSays(IllegalArgumentException.class, () -> responder.poll(ECHO, -1), "0 or more");
        assertSays(IllegalArgumentException.class, () -> responder.receive(ECHO, 0, Await.PATIENCE), "1 or more");
    }
}
