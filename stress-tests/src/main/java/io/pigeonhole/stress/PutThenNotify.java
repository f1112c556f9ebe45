package io.pigeonhole.stress;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [frame]: whoever receives a message sees what its sender had put in a window. */
@JCStressTest
@State
@JCStressMeta(PutThenFlag.class)
public class PutThenNotify {
    private final Patch patch = new Patch();
    private final Slot slot = new Slot();

    @Actor
    public void peer() {
        patch.put();
        slot.send(Slot.FIRST, 0);
    }

    @Actor
    public void owner(ZZ_Result r) {
        r.r1 = slot.reader.next();
        r.r2 = patch.hasData();
    }
}
