package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.protocol.SlotRecovery;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/**
 * [clear]: a new sender finds its place while the receiver clears the last frame of the dead one, which had not stored
 * its position.
 */
@JCStressTest
@State
@Outcome(
        id = {"64, 0", "64, 64"},
        expect = ACCEPTABLE,
        desc = "Behind the last frame, whether that is handled or not")
public class TakeOver {
    final Slot slot = new Slot();

    public TakeOver() {
        slot.send(Slot.FIRST, 0);
        slot.state.putPositionRelease(0);
        slot.reader.next();
    }

    @Actor
    public void sender(JJ_Result r) {
        r.r1 = SlotRecovery.takeOver(slot.ring, slot.state);
        r.r2 = slot.state.handledAcquire();
    }

    @Actor
    public void receiver() {
        slot.pass();
    }

    @JCStressTest
    @State
    @JCStressMeta(TakeOver.class)
    @Outcome(id = "(0|-1), .*", expect = ACCEPTABLE_INTERESTING, desc = "The clearing overtook handled")
    public static class NoFence extends TakeOver {
        @Actor
        @Override
        public void sender(JJ_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver() {
            slot.state.putHandledRelease(LINE);
            slot.ring.clear(0, LINE);
            slot.state.putFreedRelease(LINE);
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(TakeOver.class)
    @Outcome(id = "0, 0", expect = ACCEPTABLE_INTERESTING, desc = "A cleared trailer passed for the end")
    public static class HandledFirst extends TakeOver {
        @Actor
        @Override
        public void sender(JJ_Result r) {
            r.r2 = slot.state.handledAcquire();
            r.r1 = r.r2 > 0 || slot.ring.trailerAcquire(0) != 0 ? LINE : 0;
        }

        @Actor
        @Override
        public void receiver() {
            super.receiver();
        }
    }
}
