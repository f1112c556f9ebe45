package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.WindowState;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJJ_Result;

/** [window-id]: a size that is read between two sights of the same live id belongs to that registration. */
@JCStressTest
@State
@Outcome(
        id = {"1, 1, 1", "2, 1, 2"},
        expect = ACCEPTABLE,
        desc = "The old registration or the new one")
@Outcome(
        id = {"0, .*", "1, .*, [02]"},
        expect = ACCEPTABLE,
        desc = "Revoked, and the peer can tell")
public class WindowRegistration {
    private static final int LIVE_ID = Slab.offsetWrittenBy(region -> new WindowState(region).publish(1, 0, 0));

    final Region words = Slab.take(LIVE_ID + Long.BYTES);
    final WindowState state = new WindowState(words);

    public WindowRegistration() {
        state.publish(1, 1, 1);
    }

    @Actor
    public void owner() {
        state.publish(2, 2, 2);
    }

    @Actor
    public void peer(JJJ_Result r) {
        r.r1 = state.liveIdAcquire();
        r.r2 = state.describes(r.r1, r.r1) ? 1 : 0;
        r.r3 = state.liveIdAcquire();
    }

    @JCStressTest
    @State
    @JCStressMeta(WindowRegistration.class)
    @Outcome(id = "2, 0, 2", expect = ACCEPTABLE_INTERESTING, desc = "The id overtook the size")
    public static class PlainId extends WindowRegistration {
        @Actor
        @Override
        public void owner() {
            state.publish(WindowState.REVOKED, 2, 2);
            words.putLong(LIVE_ID, 2);
        }

        @Actor
        @Override
        public void peer(JJJ_Result r) {
            super.peer(r);
        }
    }
}
