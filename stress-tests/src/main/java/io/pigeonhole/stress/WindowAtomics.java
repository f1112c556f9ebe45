package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLLL_Result;

/** [window-atomic]: an addition and a compare-and-set happen one after the other, and carry earlier puts with them. */
@JCStressTest
@State
@Outcome(id = "0, false, 1, true", expect = ACCEPTABLE, desc = "The addition came first, and its data with it")
@Outcome(id = "10, true, 11, .*", expect = ACCEPTABLE, desc = "The compare-and-set came first")
public class WindowAtomics {
    final Patch patch = new Patch();

    @Actor
    public void peer(LLLL_Result r) {
        patch.put();
        r.r1 = Patch.PEER.getAndAddLong(patch.flag, 1);
    }

    @Actor
    public void owner(LLLL_Result r) {
        Thread.onSpinWait(); // about as long as the put
        r.r2 = Patch.OWNER.compareAndSetLong(patch.flag, 0, 10);
        r.r4 = patch.hasData();
    }

    @Arbiter
    public void later(LLLL_Result r) {
        r.r3 = Patch.OWNER.getLongAcquire(patch.flag);
    }

    @JCStressTest
    @State
    @JCStressMeta(WindowAtomics.class)
    @Outcome(id = "0, true, 1, .*", expect = ACCEPTABLE_INTERESTING, desc = "The compare-and-set was lost")
    public static class LoadThenStore extends WindowAtomics {
        @Actor
        @Override
        public void peer(LLLL_Result r) {
            patch.put();
            long before = Patch.PEER.getLongAcquire(patch.flag);
            Patch.PEER.putLongRelease(patch.flag, before + 1);
            r.r1 = before;
        }

        @Actor
        @Override
        public void owner(LLLL_Result r) {
            super.owner(r);
        }

        @Arbiter
        @Override
        public void later(LLLL_Result r) {
            super.later(r);
        }
    }
}
