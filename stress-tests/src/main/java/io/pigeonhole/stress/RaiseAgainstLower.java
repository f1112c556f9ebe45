package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Signals;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [lower]: under MAY_SLEEP, a send that races the lowering of its own bit leaves the bit up. */
@JCStressTest
@State
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "The bit was up again when the receiver had finished")
@Outcome(id = "false, true", expect = ACCEPTABLE, desc = "The sender raised it afterwards")
public class RaiseAgainstLower {
    final Box box = new Box(Signals.MAY_SLEEP | Box.BIT);

    @Actor
    public void sender() {
        box.send();
    }

    @Actor
    public void receiver(ZZ_Result r) {
        box.sweep.lower(Box.BIT);
        r.r1 = box.isUp(Box.BIT);
    }

    @Arbiter
    public void later(ZZ_Result r) {
        r.r2 = box.isUp(Box.BIT);
    }

    @JCStressTest
    @State
    @JCStressMeta(RaiseAgainstLower.class)
    @Outcome(id = "false, false", expect = ACCEPTABLE_INTERESTING, desc = "Each missed the other's store")
    public static class NoSenderFence extends RaiseAgainstLower {
        @Actor
        @Override
        public void sender() {
            box.sendUnfenced();
        }

        @Actor
        @Override
        public void receiver(ZZ_Result r) {
            super.receiver(r);
        }

        @Arbiter
        @Override
        public void later(ZZ_Result r) {
            super.later(r);
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(RaiseAgainstLower.class)
    @Outcome(id = "false, false", expect = ACCEPTABLE_INTERESTING, desc = "The second look overtook the lowering")
    public static class NoReceiverFence extends RaiseAgainstLower {
        @Actor
        @Override
        public void sender() {
            super.sender();
        }

        @Actor
        @Override
        public void receiver(ZZ_Result r) {
            box.signals.getAndClearFlagBits(Box.BIT);
            box.sweep.lookAtAll();
            r.r1 = box.isUp(Box.BIT);
        }

        @Arbiter
        @Override
        public void later(ZZ_Result r) {
            super.later(r);
        }
    }
}
