package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Signals;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [sleep]: a sender whose bit is down either keeps the receiver awake or rings the bell. */
@JCStressTest
@State
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "The receiver stays awake")
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "It sleeps, and the sender rings")
public class RaiseAgainstSleep {
    final Box box = new Box(Signals.MAY_SLEEP);

    @Actor
    public void sender(ZZ_Result r) {
        r.r1 = box.send();
    }

    @Actor
    public void receiver(ZZ_Result r) {
        r.r2 = box.sweep.trySleep();
    }

    @JCStressTest
    @State
    @JCStressMeta(RaiseAgainstSleep.class)
    @Outcome(id = "false, true", expect = ACCEPTABLE_INTERESTING, desc = "Asleep on a message, and nobody rings")
    public static class TestThenSet extends RaiseAgainstSleep {
        @Actor
        @Override
        public void sender(ZZ_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver(ZZ_Result r) {
            r.r2 = !box.isUp(Box.BIT);
            if (r.r2) {
                box.signals.getAndSetFlagBits(Signals.SLEEPING);
            }
        }
    }
}
