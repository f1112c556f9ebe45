package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [window-flag]: whoever sees a flag in a window sees what was put before it. */
@JCStressTest
@State
@Outcome(
        id = {"false, false", "false, true", "true, true"},
        expect = ACCEPTABLE,
        desc = "No sign yet, or the data too")
public class PutThenFlag {
    final Patch patch = new Patch();

    @Actor
    public void peer() {
        patch.put();
        Patch.PEER.putLongRelease(patch.flag, 1);
    }

    @Actor
    public void owner(ZZ_Result r) {
        r.r1 = Patch.OWNER.getLongAcquire(patch.flag) == 1;
        r.r2 = patch.hasData();
    }

    @JCStressTest
    @State
    @JCStressMeta(PutThenFlag.class)
    @Outcome(id = "true, false", expect = ACCEPTABLE_INTERESTING, desc = "The flag overtook the data")
    public static class PlainFlag extends PutThenFlag {
        private static final long[] ONE = {1};

        @Actor
        @Override
        public void peer() {
            patch.put();
            Patch.PEER.put(patch.flag, ONE, 0, 1);
        }

        @Actor
        @Override
        public void owner(ZZ_Result r) {
            super.owner(r);
        }
    }
}
