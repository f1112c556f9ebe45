package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.pigeonhole.protocol.SlotRecovery;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZJ_Result;

/**
 * [clear]: a slot that holds a message is not given to another name. Its sender died in a short commit, before storing
 * its position, and the receiver is clearing the padding in front of the message.
 */
@JCStressTest
@State
@Outcome(
        id = {"false, 0", "false, 128"},
        expect = ACCEPTABLE,
        desc = "Not drained, with or without the padding")
public class NotDrained {
    private final Slot slot = new Slot();

    public NotDrained() {
        slot.writer.commit(Slot.FIRST, 0, Slot.THREE_LINES);
        slot.state.putPositionRelease(0);
    }

    @Actor
    public void sender(ZJ_Result r) {
        r.r1 = SlotRecovery.isDrained(slot.ring, slot.state);
        r.r2 = slot.state.handledAcquire();
    }

    @Actor
    public void receiver() {
        slot.reader.next();
    }
}
