package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** The record of an old sender is read whole or not at all, while new senders come round to it. */
@JCStressTest
@State
@Outcome(
        id = {"-1, -1", "1, 1"},
        expect = ACCEPTABLE,
        desc = "Too late, or the first sender's record")
public class SenderRecordReused {
    final Region records = Slab.take(SenderLog.BYTES);
    final SlotState state = new SlotState(Slab.take(SlotState.BYTES));
    final SenderLog log = new SenderLog(records, state);

    public SenderRecordReused() {
        log.append("", 1, 1);
        while (state.epoch() < SenderLog.DEPTH) {
            state.nextEpoch();
        }
    }

    @Actor
    public void senders() {
        state.nextEpoch();
        log.append("", 2, 2);
    }

    @Actor
    public void receiver(JJ_Result r) {
        report(log.read(1), r);
    }

    static void report(@Nullable SenderRecord sender, JJ_Result r) {
        r.r1 = sender == null ? -1 : sender.pid();
        r.r2 = sender == null ? -1 : sender.start();
    }

    @JCStressTest
    @State
    @JCStressMeta(SenderRecordReused.class)
    @Outcome(
            id = {"2, 2", "2, 1", "1, 2"},
            expect = ACCEPTABLE_INTERESTING,
            desc = "Words of a later sender")
    public static class EpochFirst extends SenderRecordReused {
        /** Sees the same records, and an epoch that never moves. */
        private final SenderLog unchecked = new SenderLog(records, new SlotState(Slab.take(SlotState.BYTES)));

        @Actor
        @Override
        public void senders() {
            super.senders();
        }

        @Actor
        @Override
        public void receiver(JJ_Result r) {
            report(state.epoch() - 1 < SenderLog.DEPTH ? unchecked.read(1) : null, r);
        }
    }
}
