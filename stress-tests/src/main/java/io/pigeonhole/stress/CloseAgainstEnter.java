package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZI_Result;

/** A close from another thread releases the guarded exactly once, and never under a call. */
@JCStressTest
@State
@Outcome(
        id = {"false, false, 1", "true, false, 1"},
        expect = ACCEPTABLE,
        desc = "Closed before the first call, or later")
public class CloseAgainstEnter {
    private static final int CALLS = 16;
    private static final AtomicInteger STATES = new AtomicInteger();

    final ShippedCloseGuard guard = new ShippedCloseGuard();
    private final int delay = STATES.getAndIncrement() & (CALLS - 1);

    @Actor
    public void user(ZZI_Result r) {
        for (int i = 0; i < CALLS && guard.tryEnter(); i++) {
            r.r1 = true;
            Thread.onSpinWait();
            r.r2 |= guard.timesReleased() > 0;
            guard.exit();
        }
    }

    @Actor
    public void closer() {
        waitForSomeCall();
        guard.close();
    }

    @Arbiter
    public void later(ZZI_Result r) {
        r.r3 = guard.timesReleased();
    }

    /** Spreads the close over the user's calls. Without it the close nearly always comes before the first. */
    void waitForSomeCall() {
        for (int i = 0; i < delay; i++) {
            Thread.onSpinWait();
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(CloseAgainstEnter.class)
    @Outcome(id = "true, true, 1", expect = ACCEPTABLE_INTERESTING, desc = "Released under a call")
    @Outcome(id = "true, false, 0", expect = ACCEPTABLE_INTERESTING, desc = "Each left the vacating to the other")
    public static class NoSafepoint extends CloseAgainstEnter {
        @Actor
        @Override
        public void user(ZZI_Result r) {
            super.user(r);
        }

        @Actor
        @Override
        public void closer() {
            waitForSomeCall();
            guard.closeWithoutSafepoint();
        }

        @Arbiter
        @Override
        public void later(ZZI_Result r) {
            super.later(r);
        }
    }
}
