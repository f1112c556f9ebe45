package io.pigeonhole.crash;

import static io.pigeonhole.crash.CallerScript.FIRST;
import static io.pigeonhole.crash.CallerScript.SECOND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A responder and another caller, around a caller that is killed or stopped. Its cell is the only other one. */
final class CallerScene implements Scene {
    private final Stage stage;
    private final CallerScript script;
    private final Service service;
    private final Responder responder;
    private final Caller bystander;
    private final List<Integer> ran = new ArrayList<>();
    private CompletableFuture<Void> serving = CompletableFuture.completedFuture(null);
    private volatile boolean resumed;
    private int nextNumber = 10;

    CallerScene(Stage stage, CallerScript script) {
        this.stage = stage;
        this.script = script;
        service = Calls.open(stage, CallerScript.CALLERS);
        responder = service.responder();
        bystander = service.caller();
    }

    @Override
    public void passing(String step) {
        if (step.equals("SelectorImpl.select")
                || (step.equals("Stage.note") && script == CallerScript.GIVE_UP_A_KEPT_CALL && ran.isEmpty())) {
            responder.poll(this::onCall);
        }
    }

    @Override
    public void afterKill() {
        assertServed(service.caller());
        assertServed(bystander);
        assertEquals(Set.copyOf(ran).size(), ran.size(), "a call ran twice: " + ran);
        assertFalse(stage.notes().contains(CallerScript.DENIED) && ran.contains(FIRST), "it ran after all");
    }

    @Override
    public void whileStopped() {
        assertServed(bystander);
        serving = CompletableFuture.runAsync(() -> {
            while (!resumed) {
                responder.receive(this::onCall, Await.PATIENCE);
            }
        });
    }

    @Override
    public void afterResume() {
        resumed = true;
        responder.wakeup();
        serving.join();
        assertTrue(ran.contains(SECOND), ran.toString());
        afterKill();
    }

    @Override
    public void close() {
        service.close();
    }

    private void assertServed(Caller caller) {
        int number = nextNumber++;
        Calls.start(caller, number);
        Await.until("call " + number + " is answered", () -> {
            responder.poll(this::onCall);
            Message reply = caller.tryReply();
            if (reply != null) {
                Calls.checkReply(reply, number);
            }
            return reply != null;
        });
    }

    /** A request that is not whole is noted twice, which fails the run. */
    private void onCall(Message request, Claim reply) {
        ran.addAll(List.of(request.tag(), request.tag()));
        int number = Calls.numberOf(request);
        ran.remove(ran.size() - 1);
        if (number == FIRST) {
            responder.keep();
        } else {
            Calls.answer(reply, number);
        }
    }
}
