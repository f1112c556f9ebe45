package io.pigeonhole.crash;

import static io.pigeonhole.crash.ResponderScript.CALLERS;
import static java.time.Duration.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Four callers, around a responder that is killed or stopped. Those in odd cells then give up and call again. */
final class ResponderScene implements Scene {
    private static final int NO_CALL = -1;

    private final Stage stage;
    private final ResponderScript script;
    private final Service service;
    private final List<Caller> callers = new ArrayList<>();
    private final List<Integer> outstanding = new ArrayList<>(Collections.nCopies(CALLERS, NO_CALL));
    private final List<Integer> ran = new ArrayList<>();
    private final Set<Integer> answered = new HashSet<>();
    private final Set<Integer> denied = new HashSet<>();
    private int calls;

    ResponderScene(Stage stage, ResponderScript script) {
        this.stage = stage;
        this.script = script;
        service = Calls.open(stage, CALLERS);
        for (int cell = 0; cell < CALLERS; cell++) {
            callers.add(service.caller());
        }
        if (script == ResponderScript.ATTACH) {
            start(0);
            try (Responder earlier = service.responder()) {
                earlier.poll((request, reply) -> {
                    ran.add(request.tag());
                    earlier.keep();
                });
            }
        }
        if (script != ResponderScript.SLEEP_AND_WAKE) {
            startAll();
        }
    }

    @Override
    public void passing(String step) {
        if (calls == 0 && step.equals(script.telltaleStep)) {
            start(1);
        }
    }

    @Override
    public void afterKill() {
        assertFalse(callers.get(0).hasResponder());
        giveUpAndCallAgain();
        afterResume();
    }

    @Override
    public void whileStopped() {
        if (script != ResponderScript.ATTACH) {
            assertTrue(callers.get(0).hasResponder());
            assertThrows(MailboxBusyException.class, service::responder);
        }
        giveUpAndCallAgain();
    }

    @Override
    public void afterResume() {
        try (Responder successor = service.responder()) {
            serveAll(successor);
            int first = calls;
            startAll();
            serveAll(successor);
            for (int number = first; number < calls; number++) {
                assertTrue(answered.contains(number), "a cell is stuck");
            }
        }
        stage.notes().forEach(note -> ran.add(Integer.valueOf(note)));
        assertEquals(Set.copyOf(ran).size(), ran.size(), "a call ran twice: " + ran);
        assertTrue(Collections.disjoint(ran, denied), ran + " ran, and these were said not to: " + denied);
        assertTrue(ran.containsAll(answered), ran + " ran, and these were answered: " + answered);
    }

    @Override
    public void close() {
        service.close();
    }

    private void giveUpAndCallAgain() {
        for (int cell = 1; cell < CALLERS; cell += 2) {
            end(cell);
            start(cell);
        }
    }

    /** The first poll lets go of the held cells, and the second finds the requests that waited for them. */
    private void serveAll(Responder responder) {
        for (int round = 0; round < 2; round++) {
            responder.poll((request, reply) -> {
                ran.add(request.tag());
                Calls.answer(reply, Calls.numberOf(request));
            });
            for (int cell = 0; cell < CALLERS; cell++) {
                look(cell, false);
            }
        }
        assertEquals(Collections.nCopies(CALLERS, NO_CALL), outstanding, "a call hangs");
    }

    private void startAll() {
        for (int cell = 0; cell < CALLERS; cell++) {
            if (outstanding.get(cell) == NO_CALL) {
                start(cell);
            }
        }
    }

    private void start(int cell) {
        outstanding.set(cell, calls);
        Calls.start(callers.get(cell), calls++);
    }

    private void end(int cell) {
        look(cell, true);
    }

    private void look(int cell, boolean giveUp) {
        int number = outstanding.get(cell);
        if (number == NO_CALL) {
            return;
        }
        try {
            var reply = giveUp
                    ? callers.get(cell).awaitReply(ZERO)
                    : callers.get(cell).tryReply();
            if (reply == null) {
                return;
            }
            Calls.checkReply(reply, number);
            answered.add(number);
        } catch (CallFailedException e) {
            if (e.reason() == Reason.OTHER
                    || (e.reason() == Reason.HANDLER_THREW && !e.problem().endsWith("refused"))) {
                throw e;
            }
            if (!e.mayHaveRun()) {
                denied.add(number);
            }
        }
        outstanding.set(cell, NO_CALL);
    }
}
