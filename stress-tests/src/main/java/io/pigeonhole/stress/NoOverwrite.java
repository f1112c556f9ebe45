package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LLL_Result;

/** [freed]: in a full ring, the sender reuses lines only after the receiver has read and cleared them. */
@JCStressTest
@State
@Outcome(id = "false, FIRST, NOTHING", expect = ACCEPTABLE, desc = "The slot was still full")
@Outcome(id = "true, FIRST, SECOND", expect = ACCEPTABLE, desc = "The lines were reused, and both messages are whole")
public class NoOverwrite {
    private static final int END = Frame.bytes(Slot.THREE_LINES);
    private static final int SPINS = 16;

    final Slot slot = new Slot();

    public NoOverwrite() {
        slot.send(Slot.FIRST, Slot.THREE_LINES);
        slot.writer.abort(Slot.TWO_LINES);
        slot.writer.abort(Slot.TWO_LINES);
        slot.reader.next();
    }

    @Actor
    public void sender(LLL_Result r) {
        boolean sent = false;
        for (int i = 0; i < SPINS && !sent; i++) {
            Thread.onSpinWait();
            sent = slot.send(Slot.SECOND, Slot.TWO_LINES);
        }
        r.r1 = sent;
    }

    @Actor
    public void receiver(LLL_Result r) {
        r.r2 = handle();
        slot.pass();
    }

    @Arbiter
    public void later(LLL_Result r) {
        r.r3 = slot.ring.trailerAcquire(Slot.CAPACITY) == 0
                ? Seen.NOTHING
                : slot.read(slot.ring.payloadOffset(Slot.CAPACITY + 2 * LINE), Slot.TWO_LINES, Slot.SECOND);
    }

    /** Takes its time, as handlers do, over words that only the sender's next message would change. */
    Seen handle() {
        for (int i = 0; i < SPINS; i++) {
            Thread.onSpinWait();
        }
        return slot.read(slot.reader.payloadOffset() + LINE, Slot.ONE_LINE, Slot.FIRST);
    }

    /** The first fault of the textbook mailbox: the slot's flag is reset before the payload is read. */
    @JCStressTest
    @State
    @JCStressMeta(NoOverwrite.class)
    @Outcome(id = "true, TORN, SECOND", expect = ACCEPTABLE_INTERESTING, desc = "Overwritten before it was read")
    public static class ResetBeforeRead extends NoOverwrite {
        @Actor
        @Override
        public void sender(LLL_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver(LLL_Result r) {
            slot.pass();
            r.r2 = handle();
        }

        @Arbiter
        @Override
        public void later(LLL_Result r) {
            super.later(r);
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(NoOverwrite.class)
    @Outcome(id = "true, .*", expect = ACCEPTABLE_INTERESTING, desc = "Freed overtook the reading or the clearing")
    public static class PlainFreed extends NoOverwrite {
        @Actor
        @Override
        public void sender(LLL_Result r) {
            super.sender(r);
        }

        @Actor
        @Override
        public void receiver(LLL_Result r) {
            r.r2 = handle();
            slot.ring.clear(0, END);
            slot.words.putLong(Slot.FREED, END);
        }

        @Arbiter
        @Override
        public void later(LLL_Result r) {
            super.later(r);
        }
    }
}
