package io.pigeonhole.call;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.testing.Child;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls at the very end of the stack, and then at each depth above it, until a call has room to return. */
class CallStackTest {
    private static final byte[] REQUEST = new byte[8];
    private static final CallHandler EMPTY = (request, reply) -> {};

    @Test
    void noCellOrRoleStaysHeldAfterTheStackRanOut(@TempDir Path temp) {
        List<String> command = Child.javaCommand(List.of("-Xss256k", "-Xint"), CallStackTest.class, temp.resolve("s"));
        try (Child child = Child.start(new ProcessBuilder(command))) {
            assertEquals(List.of("served"), child.awaitSuccess());
        }
    }

    public static void main(String[] args) {
        try (Service service =
                Service.open(Path.of(args[0]), ServiceOptions.defaults().withCallers(1))) {
            for (int round = 0; round < 3; round++) {
                try (Caller caller = service.caller();
                        Responder responder = service.responder()) {
                    roundTrip(caller, responder);
                    overflowPoll(caller, responder);
                    roundTrip(caller, responder);
                    if (round == 0) {
                        overflowStart(caller);
                    } else {
                        Claim request = caller.claim(0, REQUEST.length);
                        overflowEnd(round == 1 ? request::close : () -> request.commit(0));
                    }
                }
            }
            roundTrip(service.caller(), service.responder());
            System.out.println("served");
        }
    }

    private static void overflowPoll(Caller caller, Responder responder) {
        caller.start(0, REQUEST, 0, REQUEST.length);
        descend(() -> responder.poll(EMPTY));
        try {
            assertEquals(0, caller.awaitReply(Duration.ZERO).length());
        } catch (CallFailedException e) {
            assertEquals(Reason.HANDLER_THREW, e.reason());
        }
    }

    private static void overflowStart(Caller caller) {
        try {
            descend(() -> caller.start(0, REQUEST, 0, REQUEST.length));
        } catch (IllegalStateException refused) {
            assertTrue(refused.getMessage().contains("close it"), refused.getMessage());
        }
    }

    private static void overflowEnd(Runnable end) {
        try {
            descend(end);
        } catch (IllegalStateException ended) {
            assertTrue(ended.getMessage().contains("committed"), ended.getMessage());
        }
    }

    private static void roundTrip(Caller caller, Responder responder) {
        caller.start(0, REQUEST, 0, REQUEST.length);
        assertEquals(1, responder.poll(EMPTY));
        assertEquals(0, caller.awaitReply(Duration.ZERO).length());
    }

    @SuppressWarnings("InfiniteRecursion") // until the stack is full
    private static void descend(Runnable call) {
        try {
            descend(call);
        } catch (StackOverflowError e) {
            call.run();
        }
    }
}
