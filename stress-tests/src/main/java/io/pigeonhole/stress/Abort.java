package io.pigeonhole.stress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** Nothing of an aborted claim is seen, and the message behind it is. */
@JCStressTest
@State
@JCStressMeta(Wrap.class)
public class Abort {
    private final Slot slot = new Slot();

    @Actor
    public void sender() {
        slot.write(Slot.SECOND, Slot.THREE_LINES);
        slot.writer.abort(Slot.THREE_LINES);
        slot.send(Slot.FIRST, Slot.ONE_LINE);
    }

    @Actor
    public void receiver(LLL_Result r) {
        r.r1 = slot.receive();
    }

    @Arbiter
    public void later(LLL_Result r) {
        r.r2 = slot.receive();
        r.r3 = slot.isClean();
    }
}
