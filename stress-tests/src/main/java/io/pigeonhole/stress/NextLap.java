package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.IZ_Result;

/** A receiver that reads through a full ring and into the next lap meets no flag word of the last one. */
@JCStressTest
@State
@Outcome(
        id = {"7, true", "8, true"},
        expect = ACCEPTABLE,
        desc = "A full ring of messages, and perhaps one more")
public class NextLap {
    private final Slot slot = new Slot();
    private int sent;

    public NextLap() {
        while (sent < 16 && slot.send(sent + 1, Long.BYTES)) {
            sent++;
        }
    }

    @Actor
    public void sender() {
        slot.send(sent + 1, Long.BYTES);
    }

    @Actor
    public void receiver(IZ_Result r) {
        slot.receive();
        int received = 1;
        while (slot.reader.next() && slot.reader.tag() == received + 1) {
            slot.reader.advance();
            received++;
        }
        r.r1 = received;
        r.r2 = slot.state.isInService() && (!slot.reader.next() || slot.reader.tag() == received + 1);
    }
}
