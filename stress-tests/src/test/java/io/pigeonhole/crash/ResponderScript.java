package io.pigeonhole.crash;

import io.pigeonhole.Claim;
import io.pigeonhole.call.CallHandler;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.testing.Await;

/** What a responder is halted in. It notes each call that it runs. */
enum ResponderScript implements Script {
    /** Includes dropping the call that the last responder kept, and ends with a close. */
    ATTACH(10, "Region.compareAndSetLong"),
    /** Two replies, a failure, and a call that is kept and then answered. */
    ANSWER(30, "Stage.note"),
    SLEEP_AND_WAKE(10, "SelectorImpl.select");

    static final int CALLERS = 4;
    static final int THROWS = 2;
    static final int KEPT = 3;

    final int minSteps;
    final String telltaleStep;

    ResponderScript(int minSteps, String telltaleStep) {
        this.minSteps = minSteps;
        this.telltaleStep = telltaleStep;
    }

    @Override
    public void run(Stage stage) {
        try (Service service = Calls.open(stage, CALLERS)) {
            if (this == ATTACH) {
                Victim.stepThrough(() -> service.responder(Await.PATIENCE).close());
                return;
            }
            Responder responder = service.responder();
            long[] ticket = {-1};
            CallHandler handler = (request, reply) -> {
                stage.note(Integer.toString(request.tag()));
                switch (Calls.numberOf(request)) {
                    case THROWS -> throw new IllegalStateException("refused");
                    case KEPT -> ticket[0] = responder.keep();
                    default -> Calls.answer(reply, request.tag());
                }
            };
            Victim.stepThrough(() -> {
                if (this == SLEEP_AND_WAKE) {
                    responder.receive(handler, Await.PATIENCE.multipliedBy(2));
                } else {
                    responder.poll(handler);
                }
                Claim reply = responder.claimReply(ticket[0]);
                if (reply != null) {
                    Calls.answer(reply, KEPT);
                }
            });
        }
    }
}
