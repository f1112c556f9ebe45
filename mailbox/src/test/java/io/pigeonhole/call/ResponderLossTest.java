package io.pigeonhole.call;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Peers of a service that lose their place in the middle of a call. */
class ResponderLossTest extends ServiceFixture {
    private static final String GONE = "while in use; open it again";

    private final List<Child> children = new ArrayList<>();

    enum Ending {
        COMMIT,
        RETURN,
        THROW;

        void end(Claim reply) {
            if (this == COMMIT) {
                reply.putByte(0, (byte) '!').commit(1);
            } else if (this == THROW) {
                throw new ArithmeticException("stale");
            }
        }
    }

    @AfterEach
    void endChildren() {
        children.forEach(Child::close);
    }

    @ParameterizedTest
    @EnumSource
    void aResponderThatIsReplacedInItsHandlerLeavesTheNextCallsReplyAlone(Ending ending) {
        Responder responder = service.responder();
        start(caller, "first");
        CallHandler careless = (request, reply) -> {
            loseLocksTo().awaitLine("ready");
            assertFails(Reason.RESPONDER_DIED, true, () -> replyOf(caller));
            start(caller, "hang");
            children.get(0).awaitLine("ran hang");
            ending.end(reply);
        };
        assertSays(MailboxException.class, () -> responder.poll(careless), "lost its lock");
        assertNull(caller.tryReply());
    }

    @Test
    void aResponderThatLosesItsPlaceAfterAReplyTakesNoFurtherCall() {
        Responder responder = service.responder();
        start(caller, "one");
        start(service.caller(), "two");
        List<String> ran = new ArrayList<>();
        CallHandler handler = (request, reply) -> {
            ran.add(text(request));
            reply.commit(0);
            if (ran.size() == 1) {
                rename();
            }
        };
        assertSays(MailboxException.class, () -> responder.poll(handler), GONE);
        assertEquals(1, ran.size());
    }

    @Test
    void aRenameInTheHandlerFailsTheCallAsOneThatMayHaveRun() {
        Responder responder = service.responder();
        start(caller, "one");
        CallHandler handler = (request, reply) -> {
            rename();
            reply.commit(0);
        };
        assertSays(MailboxException.class, () -> responder.poll(handler), GONE);
        assertFails(Reason.OTHER, true, () -> replyOf(caller), GONE);
    }

    @Test
    void aWaitingCallerNoticesARenameAndTheServiceWorksUnderItsNewName() throws IOException {
        Responder responder = service.responder();
        Path moved = Files.move(path, temp.resolve("moved"));
        start(caller, "unheard");
        assertFails(Reason.OTHER, false, () -> replyOf(caller), GONE);
        assertSays(MailboxException.class, () -> responder.poll(ECHO), GONE);
        service.close();

        try (Service renamed = Service.openExisting(moved)) {
            Caller next = renamed.caller();
            start(next, "heard");
            assertEquals(1, renamed.responder().poll(ECHO));
            assertEquals("heard", replyOf(next));
        }
    }

    @Test
    void aWaitingResponderNoticesARename() throws IOException {
        Responder responder = service.responder();
        Files.move(path, temp.resolve("moved"));
        assertSays(MailboxException.class, () -> responder.receive(ECHO, Await.PATIENCE), GONE);
    }

    @Test
    void aReplacedCallersClaimStartsNoCall() {
        Claim claim = caller.claim(0, 0);
        Child successor = loseLocksTo("mine");
        successor.awaitLine("started");
        assertSays(MailboxException.class, () -> claim.commit(0), "lost its lock");
        assertEquals(1, service.responder().poll(ECHO));
        assertEquals("mine", successor.awaitLine("reply "));
    }

    /** Drops this process's locks, and starts a responder, or a caller with this request. */
    private Child loseLocksTo(String... request) {
        try {
            Files.readAllBytes(path.resolve("locks"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        children.add(
                request.length == 0 ? Child.java(CallPeer.class, path) : Child.java(CallPeer.class, path, request[0]));
        return children.get(0);
    }

    /** Renames the directory, and lets a peer notice. */
    private void rename() {
        assertTrue(path.toFile().renameTo(temp.resolve("moved").toFile()));
        assertSays(MailboxException.class, service::caller, GONE);
    }
}
