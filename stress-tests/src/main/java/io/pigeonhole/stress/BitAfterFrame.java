package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** [bit]: a raised bit has a message behind it. */
@JCStressTest
@State
@Outcome(
        id = {"false, NOTHING", "false, FIRST", "true, FIRST"},
        expect = ACCEPTABLE,
        desc = "No bit yet, or the message too")
public class BitAfterFrame {
    final Box box = new Box(0);

    @Actor
    public void sender() {
        box.send();
    }

    @Actor
    public void receiver(LL_Result r) {
        r.r1 = box.isUp(Box.BIT);
        r.r2 = box.slot.peek();
    }

    @JCStressTest
    @State
    @JCStressMeta(BitAfterFrame.class)
    @Outcome(id = "true, NOTHING", expect = ACCEPTABLE_INTERESTING, desc = "The bit overtook the frame")
    public static class PlainBit extends BitAfterFrame {
        @Actor
        @Override
        public void sender() {
            box.slot.send(Slot.FIRST, Slot.ONE_LINE);
            box.putFlagPlain(Box.BIT);
        }

        @Actor
        @Override
        public void receiver(LL_Result r) {
            super.receiver(r);
        }
    }
}
