package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.protocol.call.CellResponder;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A successor that drops a call which its caller has already left behind does not erase the next request. */
@JCStressTest
@State
@Outcome(
        id = {"false, false", "true, false"},
        expect = ACCEPTABLE,
        desc = "The next request stands, whether or not the drop came first")
public class DropAgainstNextCall {
    final SmallCell small = SmallCell.abandoned();

    @Actor
    public void caller(ZZ_Result r) {
        r.r1 = small.cell.trailerAcquire() == SmallCell.withdrawn();
        small.post();
    }

    @Actor
    public void successor() {
        new CellResponder(0, small.cell, small.state, small);
    }

    @Arbiter
    public void afterwards(ZZ_Result r) {
        r.r2 = !small.caller.isPending();
    }

    @JCStressTest
    @State
    @JCStressMeta(DropAgainstNextCall.class)
    @Outcome(
            id = {"true, true", "false, true"},
            expect = ACCEPTABLE_INTERESTING,
            desc = "The next request is lost")
    public static class PlainDrop extends DropAgainstNextCall {
        @Actor
        @Override
        public void caller(ZZ_Result r) {
            super.caller(r);
        }

        @Actor
        @Override
        public void successor() {
            if (small.cell.trailerAcquire() == SmallCell.withdrawn()) {
                small.putTrailer(CallFrame.answer(SmallCell.request(), CallFrame.DROPPED, 0));
            }
        }

        @Arbiter
        @Override
        public void afterwards(ZZ_Result r) {
            super.afterwards(r);
        }
    }
}
