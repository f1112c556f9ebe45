package io.pigeonhole.crash;

import io.pigeonhole.call.CallFailedException;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;
import java.time.Duration;

/** What a caller is halted in. It gives its first call up, sleeps for the reply to its second, and closes. */
enum CallerScript implements Script {
    /** It joins too, and nobody has taken the first call. */
    JOIN_AND_WITHDRAW,
    /** The responder keeps the first call, so the second must wait for the cell. */
    GIVE_UP_A_KEPT_CALL;

    static final int CALLERS = 2;
    static final int FIRST = 1;
    static final int SECOND = 2;
    static final String DENIED = "denied";

    @Override
    public void run(Stage stage) {
        try (Service service = Calls.open(stage, CALLERS)) {
            if (this == JOIN_AND_WITHDRAW) {
                Victim.stepThrough(() -> call(service.caller(), stage));
            } else {
                Caller caller = service.caller();
                Victim.stepThrough(() -> call(caller, stage));
            }
        }
    }

    private static void call(Caller caller, Stage stage) {
        try (caller) {
            Calls.start(caller, FIRST);
            stage.note("started");
            try {
                Calls.checkReply(caller.awaitReply(Duration.ZERO), FIRST);
            } catch (CallFailedException e) {
                stage.note(e.mayHaveRun() ? "in doubt" : DENIED);
            }
            Calls.start(caller, SECOND);
            Calls.checkReply(caller.awaitReply(Await.PATIENCE.multipliedBy(2)), SECOND);
        }
    }
}
