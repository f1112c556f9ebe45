package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Whoever sees a slot's new epoch sees the whole record of its new sender. */
@JCStressTest
@State
@Outcome(
        id = {"0, 0", "1, 42"},
        expect = ACCEPTABLE,
        desc = "No sender yet, or the new one with its pid")
public class EpochAfterRecord {
    private static final int PID = 42;

    final Region records = Slab.take(SenderLog.BYTES);
    final Region words = Slab.take(SlotState.BYTES);
    final SenderLog log = new SenderLog(records, new SlotState(words));

    @Actor
    public void sender() {
        log.append("", PID, 0);
    }

    @Actor
    public void receiver(JJ_Result r) {
        SenderRecord sender = log.current();
        r.r1 = sender.epoch();
        r.r2 = sender.pid();
    }

    @JCStressTest
    @State
    @JCStressMeta(EpochAfterRecord.class)
    @Outcome(id = "1, 0", expect = ACCEPTABLE_INTERESTING, desc = "The epoch overtook the record")
    public static class PlainEpoch extends EpochAfterRecord {
        private static final int TENANCY = Slab.offsetWrittenBy(region -> new SlotState(region).nextEpoch());

        private final Region unshared = Slab.take(SlotState.BYTES);

        @Actor
        @Override
        public void sender() {
            new SenderLog(records, new SlotState(unshared)).append("", PID, 0);
            words.putLong(TENANCY, unshared.getLong(TENANCY));
        }

        @Actor
        @Override
        public void receiver(JJ_Result r) {
            super.receiver(r);
        }
    }
}
