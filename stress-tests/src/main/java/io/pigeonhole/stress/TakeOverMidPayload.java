package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.pigeonhole.protocol.SlotRecovery;
import io.pigeonhole.protocol.SlotWriter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** A new sender's message is the only one that a running receiver finds where a dead sender left half a payload. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING, NOTHING", "NOTHING, FIRST", "FIRST, NOTHING"},
        expect = ACCEPTABLE,
        desc = "At most the new message")
public class TakeOverMidPayload {
    private final Slot slot = new Slot();

    public TakeOverMidPayload() {
        slot.write(Slot.SECOND, Slot.THREE_LINES);
    }

    @Actor
    public void sender() {
        slot.writer = new SlotWriter(slot.ring, slot.state, SlotRecovery.takeOver(slot.ring, slot.state));
        slot.send(Slot.FIRST, Slot.ONE_LINE);
    }

    @Actor
    public void receiver(LL_Result r) {
        r.r1 = slot.receive();
        r.r2 = slot.receive();
    }
}
