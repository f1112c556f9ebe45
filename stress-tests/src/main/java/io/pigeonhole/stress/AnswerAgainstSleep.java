package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [caller-sleep]: a caller either sees the answer or is rung. */
@JCStressTest
@State
@Outcome(
        id = {"false, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "It stays awake, or the responder rings")
public class AnswerAgainstSleep {
    final SmallCell small = SmallCell.taken();

    @Actor
    public void caller(ZZ_Result r) {
        r.r1 = small.caller.trySleep();
    }

    @Actor
    public void responder(ZZ_Result r) {
        small.reply();
        r.r2 = small.rang;
    }

    @JCStressTest
    @State
    @JCStressMeta(AnswerAgainstSleep.class)
    @Outcome(id = "true, false", expect = ACCEPTABLE_INTERESTING, desc = "Asleep on an answer, and nobody rings")
    public static class NoRingFence extends AnswerAgainstSleep {
        @Actor
        @Override
        public void caller(ZZ_Result r) {
            super.caller(r);
        }

        @Actor
        @Override
        public void responder(ZZ_Result r) {
            small.cell.putTrailerRelease(SmallCell.answer());
            r.r2 = small.state.isSleeping();
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(AnswerAgainstSleep.class)
    @Outcome(id = "true, false", expect = ACCEPTABLE_INTERESTING, desc = "Asleep on an answer, and nobody rings")
    public static class NoSleepFence extends AnswerAgainstSleep {
        @Actor
        @Override
        public void caller(ZZ_Result r) {
            small.state.putSleeping(true);
            r.r1 = small.caller.isPending();
        }

        @Actor
        @Override
        public void responder(ZZ_Result r) {
            super.responder(r);
        }
    }
}
