package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [barrier-sleep]: a rank either sees the last arrival or is woken. */
@JCStressTest
@State
@Outcome(
        id = {"false, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "It stays awake, or the last rank wakes it")
public class ArriveAgainstSleep {
    final SmallGroup group = new SmallGroup();

    public ArriveAgainstSleep() {
        group.bob.arrive(0, 0, false);
    }

    @Actor
    public void sleeper(ZZ_Result r) {
        group.bob.announceSleep();
        r.r1 = !group.bob.haveAllArrived();
    }

    @Actor
    public void last(ZZ_Result r) {
        group.alice.arrive(0, 0, false);
        r.r2 = group.alice.owesWakeUp();
    }

    @JCStressTest
    @State
    @JCStressMeta(ArriveAgainstSleep.class)
    @Outcome(
            id = "true, false",
            expect = ACCEPTABLE_INTERESTING,
            desc = "Asleep at a full barrier, and nobody wakes it")
    public static class NoArrivalFence extends ArriveAgainstSleep {
        @Actor
        @Override
        public void sleeper(ZZ_Result r) {
            super.sleeper(r);
        }

        @Actor
        @Override
        public void last(ZZ_Result r) {
            group.alice.arrive(0, 0, false);
            r.r2 = group.memory.sleepers(0) != 0;
        }
    }
}
