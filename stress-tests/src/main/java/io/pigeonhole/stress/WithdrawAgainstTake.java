package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.protocol.call.CellCaller.Withdrawal;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LZ_Result;

/** [take]: a caller is never told that a call did not run if the responder takes it. */
@JCStressTest
@State
@Outcome(
        id = {"NOT_RUN, false", "MAY_HAVE_RUN, true", "MAY_HAVE_RUN, false"},
        expect = ACCEPTABLE,
        desc = "Not taken, or said to have perhaps run")
public class WithdrawAgainstTake {
    final SmallCell small = SmallCell.posted();

    @Actor
    public void caller(LZ_Result r) {
        r.r1 = small.caller.withdraw();
    }

    @Actor
    public void responder(LZ_Result r) {
        r.r2 = small.responder.take();
    }

    @JCStressTest
    @State
    @JCStressMeta(WithdrawAgainstTake.class)
    @Outcome(id = "NOT_RUN, true", expect = ACCEPTABLE_INTERESTING, desc = "It runs after all")
    public static class NoTakeFence extends WithdrawAgainstTake {
        @Actor
        @Override
        public void caller(LZ_Result r) {
            super.caller(r);
        }

        @Actor
        @Override
        public void responder(LZ_Result r) {
            long found = small.cell.trailerAcquire();
            if (found == SmallCell.request()) {
                small.state.putTakenRelease(found);
                r.r2 = small.cell.trailerAcquire() == found;
            }
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(WithdrawAgainstTake.class)
    @Outcome(id = "NOT_RUN, true", expect = ACCEPTABLE_INTERESTING, desc = "It runs after all")
    public static class PlainWithdrawal extends WithdrawAgainstTake {
        @Actor
        @Override
        public void caller(LZ_Result r) {
            small.cell.putTrailerRelease(SmallCell.withdrawn());
            r.r1 = small.state.takenAcquire() == 0 ? Withdrawal.NOT_RUN : Withdrawal.MAY_HAVE_RUN;
        }

        @Actor
        @Override
        public void responder(LZ_Result r) {
            super.responder(r);
        }
    }
}
