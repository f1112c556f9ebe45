package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.protocol.BatchWriter;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** [frame]: whoever sees the first message of a batch sees the second, whole. */
@JCStressTest
@State
@Outcome(
        id = {"NOTHING, NOTHING", "FIRST, SECOND"},
        expect = ACCEPTABLE,
        desc = "None of the batch, or all of it")
public class WholeBatch {
    private static final int SIZE = Slot.ONE_LINE;

    final Slot slot = new Slot();
    private final BatchWriter batch = new BatchWriter(slot.writer, slot.ring);

    @Actor
    public void sender() {
        batch.begin(2 * Frame.LINE);
        for (int tag = Slot.FIRST; tag <= Slot.SECOND; tag++) {
            slot.fill(batch.claim(SIZE), SIZE, tag);
            batch.commit(tag, SIZE, SIZE);
        }
        batch.publish();
    }

    @Actor
    public void receiver(LL_Result r) {
        r.r1 = slot.peek();
        r.r2 = Seen.NOTHING;
        if (r.r1 == Seen.FIRST) {
            slot.reader.advance();
            r.r2 = slot.peek();
        }
    }

    @JCStressTest
    @State
    @JCStressMeta(WholeBatch.class)
    @Outcome(id = "FIRST, NOTHING", expect = ACCEPTABLE_INTERESTING, desc = "Half of the batch")
    public static class TrailersInOrder extends WholeBatch {
        @Actor
        @Override
        public void sender() {
            slot.send(Slot.FIRST, SIZE);
            slot.send(Slot.SECOND, SIZE);
        }

        @Actor
        @Override
        public void receiver(LL_Result r) {
            super.receiver(r);
        }
    }
}
