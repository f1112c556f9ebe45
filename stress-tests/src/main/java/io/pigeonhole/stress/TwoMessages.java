package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** Messages arrive in the order in which they were sent, once each. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING, NOTHING", "NOTHING, FIRST", "FIRST, NOTHING", "FIRST, SECOND"},
        expect = ACCEPTABLE,
        desc = "In order")
public class TwoMessages {
    private final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.send(Slot.FIRST, Slot.TWO_LINES);
        slot.send(Slot.SECOND, Slot.ONE_LINE);
    }

    @Actor
    public void receiver(LL_Result r) {
        r.r1 = slot.receive();
        r.r2 = slot.receive();
    }
}
