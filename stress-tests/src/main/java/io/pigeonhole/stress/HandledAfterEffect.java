package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Region;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZJ_Result;

/** [handled]: a sender that sees its message handled sees what the handler did. */
@JCStressTest
@State
@Outcome(
        id = {"false, 0", "false, 1", "true, 1"},
        expect = ACCEPTABLE,
        desc = "Not handled yet, or with its effect")
public class HandledAfterEffect {
    final Slot slot = new Slot();
    final Region effect = Slab.take(Long.BYTES);

    public HandledAfterEffect() {
        slot.send(Slot.FIRST, 0);
        slot.reader.next();
    }

    @Actor
    public void receiver() {
        effect.putLong(0, 1);
        slot.pass();
    }

    @Actor
    public void sender(ZJ_Result r) {
        r.r1 = slot.state.handledAcquire() >= LINE;
        r.r2 = effect.getLong(0);
    }

    @JCStressTest
    @State
    @JCStressMeta(HandledAfterEffect.class)
    @Outcome(id = "true, 0", expect = ACCEPTABLE_INTERESTING, desc = "Handled overtook the effect")
    public static class PlainHandled extends HandledAfterEffect {
        @Actor
        @Override
        public void receiver() {
            effect.putLong(0, 1);
            slot.words.putLong(Slot.HANDLED, LINE);
        }

        @Actor
        @Override
        public void sender(ZJ_Result r) {
            super.sender(r);
        }
    }
}
