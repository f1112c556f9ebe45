package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** A send that races the announcement of sleep may be unfenced. The look after the first, short sleep finds it. */
@JCStressTest
@State
@Outcome(
        id = {"false, false, FIRST", "true, true, FIRST"},
        expect = ACCEPTABLE,
        desc = "Awake, or woken by the bell")
@Outcome(id = "false, true, FIRST", expect = ACCEPTABLE_INTERESTING, desc = "Nobody rings: found by the backstop")
public class SleepingBackstop {
    private final Box box = new Box(Box.BIT);
    private boolean mustLook;

    @Actor
    public void sender(LLL_Result r) {
        r.r1 = box.send();
    }

    @Actor
    public void receiver(LLL_Result r) {
        mustLook = box.sweep.announceSleep();
        r.r2 = box.sweep.trySleep();
    }

    @Arbiter
    public void later(LLL_Result r) {
        if (mustLook) {
            box.sweep.lookAtAll();
        }
        r.r3 = box.poll(1);
    }
}
