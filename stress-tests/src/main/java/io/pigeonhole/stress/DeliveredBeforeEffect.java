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
import org.openjdk.jcstress.infra.results.JZ_Result;

/** Wherever a receiver dies, a message whose handler has had any effect is marked as delivered. */
@JCStressTest
@State
@Outcome(
        id = {"0, false", "0, true", "1, true"},
        expect = ACCEPTABLE,
        desc = "No effect yet, or the mark too")
public class DeliveredBeforeEffect {
    final Slot slot = new Slot();
    final Region effect = Slab.take(Long.BYTES);

    public DeliveredBeforeEffect() {
        slot.send(Slot.FIRST, 0);
        slot.reader.next();
    }

    @Actor
    public void receiver() {
        slot.reader.markDelivered();
        effect.putLong(0, 1);
    }

    @Actor
    public void successor(JZ_Result r) {
        r.r1 = effect.getLongAcquire(0);
        r.r2 = slot.state.deliveredAcquire() >= LINE;
    }

    @JCStressTest
    @State
    @JCStressMeta(DeliveredBeforeEffect.class)
    @Outcome(id = "1, false", expect = ACCEPTABLE_INTERESTING, desc = "A repeat would pass for a first delivery")
    public static class NoFence extends DeliveredBeforeEffect {
        @Actor
        @Override
        public void receiver() {
            slot.state.putDeliveredRelease(LINE);
            effect.putLong(0, 1);
        }

        @Actor
        @Override
        public void successor(JZ_Result r) {
            super.successor(r);
        }
    }
}
