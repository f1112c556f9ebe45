package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A message that does not fit before the wrap arrives whole, behind padding that nobody sees. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING, FIRST, true", "FIRST, NOTHING, true"},
        expect = ACCEPTABLE,
        desc = "The message arrives once, now or later, and the ring is left clean")
public class Wrap {
    private final Slot slot = new Slot();

    public Wrap() {
        for (int i = 0; i < 2; i++) {
            slot.send(Slot.SECOND, Slot.THREE_LINES);
            slot.receive();
        }
    }

    @Actor
    public void sender() {
        slot.send(Slot.FIRST, Slot.THREE_LINES);
    }

    @Actor
    public void receiver(LLL_Result r) {
        r.r1 = slot.receive();
    }

    @Arbiter
    public void later(LLL_Result r) {
        r.r2 = slot.receive();
        r.r3 = slot.isClean();
    }
}
