package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Signals;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [lower] and [sleep] together: the same holds for a sender whose bit is still up from its last message. */
@JCStressTest
@State
@JCStressMeta(RaiseAgainstSleep.class)
public class SendAgainstSleep {
    final Box box = new Box(Signals.MAY_SLEEP | Box.BIT);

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
    public static class NoSecondLook extends SendAgainstSleep {
        @Actor
        @Override
        public void sender(ZZ_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver(ZZ_Result r) {
            box.flag.lower(Box.BIT);
            r.r2 = box.flag.trySleep();
        }
    }
}
