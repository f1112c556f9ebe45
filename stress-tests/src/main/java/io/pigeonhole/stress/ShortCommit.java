package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A commit of less than was claimed shows the message, and none of what was written beyond it. */
@JCStressTest
@State
@JCStressMeta(Wrap.class)
public class ShortCommit {
    final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.write(Slot.FIRST, Slot.THREE_LINES);
        slot.writer.commit(Slot.FIRST, Slot.ONE_LINE, Slot.THREE_LINES);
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

    @JCStressTest
    @State
    @JCStressMeta(Wrap.class)
    @Outcome(id = "FAULT, .*", expect = ACCEPTABLE_INTERESTING, desc = "A word of payload was read as a trailer")
    public static class PaddingFirst extends ShortCommit {
        @Actor
        @Override
        public void sender() {
            slot.write(Slot.FIRST, Slot.THREE_LINES);
            slot.writer.abort(Slot.TWO_LINES);
            slot.writer.publish(Slot.FIRST, Slot.ONE_LINE);
        }

        @Actor
        @Override
        public void receiver(LLL_Result r) {
            super.receiver(r);
        }

        @Arbiter
        @Override
        public void later(LLL_Result r) {
            super.later(r);
        }
    }
}
