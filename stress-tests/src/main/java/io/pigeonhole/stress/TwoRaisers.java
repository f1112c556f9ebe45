package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZJ_Result;

/** [bit]: two senders that raise their bits at once lose neither. */
@JCStressTest
@State
@Outcome(
        id = {"false, 3", "true, 3"},
        expect = ACCEPTABLE,
        desc = "Both bits are up, whoever came first")
public class TwoRaisers {
    final Box box = new Box(0);

    @Actor
    public void sender(ZJ_Result r) {
        box.flag.raise(Box.BIT);
        r.r1 = box.isUp(Box.OTHER_BIT);
    }

    @Actor
    public void otherSender() {
        box.flag.raise(Box.OTHER_BIT);
    }

    @Arbiter
    public void later(ZJ_Result r) {
        r.r2 = box.flag.load();
    }

    @JCStressTest
    @State
    @JCStressMeta(TwoRaisers.class)
    @Outcome(id = ".*, 2", expect = ACCEPTABLE_INTERESTING, desc = "One sender wiped out the other's bit")
    public static class LoadThenStore extends TwoRaisers {
        @Actor
        @Override
        public void sender(ZJ_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void otherSender() {
            box.putFlagPlain(box.flag.load() | Box.OTHER_BIT);
        }

        @Arbiter
        @Override
        public void later(ZJ_Result r) {
            super.later(r);
        }
    }
}
