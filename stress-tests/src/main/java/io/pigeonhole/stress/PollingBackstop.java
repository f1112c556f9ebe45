package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.protocol.Sweep;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Without MAY_SLEEP the sender does not fence, and may leave its bit down. A polling receiver finds the message. */
@JCStressTest
@State
@Outcome(
        id = {"true, true, FIRST", "false, true, FIRST"},
        expect = ACCEPTABLE,
        desc = "Found by its bit")
@Outcome(id = "false, false, FIRST", expect = ACCEPTABLE_INTERESTING, desc = "The bit is down: found by the backstop")
public class PollingBackstop {
    private final Box box = new Box(Box.BIT);

    @Actor
    public void sender() {
        box.send();
    }

    @Actor
    public void receiver(LLL_Result r) {
        box.sweep.lower(Box.BIT);
        r.r1 = box.isUp(Box.BIT);
    }

    @Arbiter
    public void later(LLL_Result r) {
        r.r2 = box.isUp(Box.BIT);
        r.r3 = box.poll(Sweep.BACKSTOP_POLLS);
    }
}
