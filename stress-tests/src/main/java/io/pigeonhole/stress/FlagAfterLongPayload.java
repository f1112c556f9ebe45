package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [frame]: the same holds when the payload lies in other lines than the flag word. */
@JCStressTest
@State
@JCStressMeta(FlagAfterPayload.class)
public class FlagAfterLongPayload {
    private static final int SIZE = Slot.THREE_LINES;

    final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.send(Slot.FIRST, SIZE);
    }

    @Actor
    public void receiver(L_Result r) {
        r.r1 = slot.peek();
    }

    @JCStressTest
    @State
    @JCStressMeta(FlagAfterPayload.class)
    @Outcome(id = "TORN", expect = ACCEPTABLE_INTERESTING, desc = "The flag word overtook the payload")
    public static class PlainFlag extends FlagAfterLongPayload {
        @Actor
        @Override
        public void sender() {
            slot.write(Slot.FIRST, SIZE);
            slot.memory.putLong(slot.trailerOffset(0), Frame.message(Slot.FIRST, SIZE));
        }

        @Actor
        @Override
        public void receiver(L_Result r) {
            r.r1 = slot.memory.getLong(slot.trailerOffset(0)) == 0
                    ? Seen.NOTHING
                    : slot.read(slot.ring.payloadOffset(Frame.bytes(SIZE)), SIZE, Slot.FIRST);
        }
    }
}
