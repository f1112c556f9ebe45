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

/** [lower]: lowering one slot's bit leaves the bit that another sender is raising. */
@JCStressTest
@State
@Outcome(
        id = {"false, 2", "true, 2"},
        expect = ACCEPTABLE,
        desc = "Only the new bit is up, whoever came first")
public class LowerAnotherBit {
    final Box box = new Box(Box.BIT);

    @Actor
    public void sender(ZJ_Result r) {
        box.flag.raise(Box.OTHER_BIT);
        r.r1 = box.isUp(Box.BIT);
    }

    @Actor
    public void receiver() {
        box.flag.lower(Box.BIT);
    }

    @Arbiter
    public void later(ZJ_Result r) {
        r.r2 = box.flag.load();
    }

    /** The second fault of the textbook mailbox: the global flag is reset with a plain store. */
    @JCStressTest
    @State
    @JCStressMeta(LowerAnotherBit.class)
    @Outcome(id = ".*, 0", expect = ACCEPTABLE_INTERESTING, desc = "The reset wiped out the new bit")
    public static class PlainReset extends LowerAnotherBit {
        @Actor
        @Override
        public void sender(ZJ_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver() {
            box.putFlagPlain(box.flag.load() & ~Box.BIT);
        }

        @Arbiter
        @Override
        public void later(ZJ_Result r) {
            super.later(r);
        }
    }
}
