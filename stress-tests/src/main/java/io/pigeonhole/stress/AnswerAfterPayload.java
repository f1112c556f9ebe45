package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** [answer]: a caller that sees the answer sees the reply, and not its own request. */
@JCStressTest
@State
@Outcome(
        id = {"-1", "2"},
        expect = ACCEPTABLE,
        desc = "No answer yet, or all of it")
public class AnswerAfterPayload {
    final SmallCell small = SmallCell.taken();

    @Actor
    public void caller(J_Result r) {
        r.r1 = small.caller.isPending() ? -1 : small.cell.getLong(0);
    }

    @Actor
    public void responder() {
        small.reply();
    }

    @JCStressTest
    @State
    @JCStressMeta(AnswerAfterPayload.class)
    @Outcome(id = "1", expect = ACCEPTABLE_INTERESTING, desc = "The trailer came before the payload")
    public static class PlainAnswer extends AnswerAfterPayload {
        @Actor
        @Override
        public void caller(J_Result r) {
            super.caller(r);
        }

        @Actor
        @Override
        public void responder() {
            small.cell.putLong(0, SmallCell.REPLY);
            small.putTrailer(SmallCell.answer());
        }
    }
}
