package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import java.lang.invoke.VarHandle;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [let-go]: a caller that finds the record gone finds the answer, and so never takes a finished call for an untaken one. */
@JCStressTest
@State
@Outcome(
        id = {"MAY_HAVE_RUN", "ANSWERED"},
        expect = ACCEPTABLE,
        desc = "Before the answer, or after it")
public class WithdrawAgainstAnswer {
    final SmallCell small = SmallCell.taken();

    @Actor
    public void caller(L_Result r) {
        r.r1 = small.caller.withdraw();
    }

    @Actor
    public void responder() {
        small.reply();
    }

    @JCStressTest
    @State
    @JCStressMeta(WithdrawAgainstAnswer.class)
    @Outcome(id = "NOT_RUN", expect = ACCEPTABLE_INTERESTING, desc = "A call that ran is said not to have")
    public static class RecordGoesFirst extends WithdrawAgainstAnswer {
        @Actor
        @Override
        public void caller(L_Result r) {
            super.caller(r);
        }

        @Actor
        @Override
        public void responder() {
            small.state.putTakenRelease(0);
            VarHandle.fullFence();
            small.cell.putTrailerRelease(SmallCell.answer());
        }
    }
}
