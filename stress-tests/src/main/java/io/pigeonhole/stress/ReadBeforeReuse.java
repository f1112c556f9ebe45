package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JZ_Result;

/** [staging]: a rank that has seen all arrive may overwrite what they read before they arrived. */
@JCStressTest
@State
@Outcome(
        id = {"0, false", "0, true"},
        expect = ACCEPTABLE,
        desc = "The reader got the old data, whether or not it was then overwritten")
public class ReadBeforeReuse {
    final SmallGroup group = new SmallGroup();

    public ReadBeforeReuse() {
        group.bob.arrive(0, 0, false);
    }

    @Actor
    public void reader(JZ_Result r) {
        r.r1 = group.region.getLong(SmallGroup.DATA);
        group.alice.arrive(0, 0, false);
    }

    @Actor
    public void writer(JZ_Result r) {
        r.r2 = group.bob.haveAllArrived();
        if (r.r2) {
            group.region.putLong(SmallGroup.DATA, 1);
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(ReadBeforeReuse.class)
    @Outcome(id = "1, true", expect = ACCEPTABLE_INTERESTING, desc = "The reader got the next step's data")
    public static class PlainDeparture extends ReadBeforeReuse {
        @Actor
        @Override
        public void reader(JZ_Result r) {
            r.r1 = group.region.getLong(SmallGroup.DATA);
            group.arrivePlainly(0);
        }

        @Actor
        @Override
        public void writer(JZ_Result r) {
            super.writer(r);
        }
    }
}
