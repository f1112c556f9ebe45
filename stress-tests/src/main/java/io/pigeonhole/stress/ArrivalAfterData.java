package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** [arrival]: a rank that sees an arrival sees its value, and all that was written before it. */
@JCStressTest
@State
@Outcome(
        id = {"-1", "3"},
        expect = ACCEPTABLE,
        desc = "No arrival yet, or all of its data")
public class ArrivalAfterData {
    final SmallGroup group = new SmallGroup();

    public ArrivalAfterData() {
        group.bob.arrive(0, 0, false);
    }

    @Actor
    public void alice() {
        group.region.putLong(SmallGroup.DATA, 1);
        group.alice.arrive(0, 2, false);
    }

    @Actor
    public void bob(J_Result r) {
        r.r1 = group.bob.haveAllArrived() ? group.region.getLong(SmallGroup.DATA) + group.bob.valueOf(0) : -1;
    }

    @JCStressTest
    @State
    @JCStressMeta(ArrivalAfterData.class)
    @Outcome(
            id = {"0", "1", "2"},
            expect = ACCEPTABLE_INTERESTING,
            desc = "The arrival came before its data")
    public static class PlainArrival extends ArrivalAfterData {
        @Actor
        @Override
        public void alice() {
            group.region.putLong(SmallGroup.DATA, 1);
            group.arrivePlainly(2);
        }

        @Actor
        @Override
        public void bob(J_Result r) {
            super.bob(r);
        }
    }
}
