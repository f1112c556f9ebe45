package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [position]: whoever sees the sender's position sees the frames before it, and so takes none of them for erased. */
@JCStressTest
@State
@Outcome(
        id = {"false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "Frame or no frame, the slot stays in service")
public class PositionAfterFlag {
    final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.writer.abort(0);
    }

    @Actor
    public void receiver(ZZ_Result r) {
        r.r1 = slot.reader.hasFrame();
        r.r2 = slot.state.isInService();
    }

    @JCStressTest
    @State
    @JCStressMeta(PositionAfterFlag.class)
    @Outcome(id = "false, false", expect = ACCEPTABLE_INTERESTING, desc = "The position overtook the flag word")
    public static class PlainPosition extends PositionAfterFlag {
        @Actor
        @Override
        public void sender() {
            slot.ring.putTrailerRelease(0, Frame.padding(LINE));
            slot.words.putLong(Slot.POSITION, LINE);
        }

        @Actor
        @Override
        public void receiver(ZZ_Result r) {
            super.receiver(r);
        }
    }
}
