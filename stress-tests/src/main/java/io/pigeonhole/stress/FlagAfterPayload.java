package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [frame]: whoever sees the flag word of a one-line frame sees its payload. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING", "FIRST"},
        expect = ACCEPTABLE,
        desc = "No message yet, or all of it")
public class FlagAfterPayload {
    private final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.send(Slot.FIRST, Slot.ONE_LINE);
    }

    @Actor
    public void receiver(L_Result r) {
        r.r1 = slot.peek();
    }
}
