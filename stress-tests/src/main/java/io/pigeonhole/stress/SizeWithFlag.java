package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import java.lang.invoke.VarHandle;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** The size word and the flag word appear together. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING, 0", "FIRST, 24"},
        expect = ACCEPTABLE,
        desc = "Neither word, or both")
public class SizeWithFlag {
    private static final int SIZE = 24;

    final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.send(Slot.FIRST, SIZE);
    }

    @Actor
    public void receiver(LL_Result r) {
        r.r1 = slot.peek();
        r.r2 = slot.reader.size();
    }

    @JCStressTest
    @State
    @JCStressMeta(SizeWithFlag.class)
    @Outcome(
            id = {"FAULT, 0", "FIRST, 0"},
            expect = ACCEPTABLE_INTERESTING,
            desc = "One word without the other")
    public static class TwoStores extends SizeWithFlag {
        @Actor
        @Override
        public void sender() {
            slot.write(Slot.FIRST, SIZE);
            VarHandle.releaseFence();
            int at = slot.trailerOffset(0);
            slot.memory.putInt(at, SIZE);
            slot.memory.putInt(at + Integer.BYTES, (int) (Frame.message(Slot.FIRST, SIZE) >>> Integer.SIZE));
        }

        @Actor
        @Override
        public void receiver(LL_Result r) {
            super.receiver(r);
        }
    }
}
