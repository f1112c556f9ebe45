package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.layout.Tenant;
import io.pigeonhole.layout.TenantLog;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** The record of an old tenant is read whole or not at all, while new tenants come round to it. */
@JCStressTest
@State
@Outcome(
        id = {"-1, -1", "1, 1"},
        expect = ACCEPTABLE,
        desc = "Too late, or the first tenant's record")
public class TenantRecordReused {
    final Region records = Slab.take(TenantLog.BYTES);
    final SlotState state = new SlotState(Slab.take(SlotState.BYTES));
    final TenantLog log = new TenantLog(records, state);

    public TenantRecordReused() {
        log.append("", 1, 1);
        while (state.epoch() < TenantLog.DEPTH) {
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

    static void report(@Nullable Tenant tenant, JJ_Result r) {
        r.r1 = tenant == null ? -1 : tenant.pid();
        r.r2 = tenant == null ? -1 : tenant.start();
    }

    @JCStressTest
    @State
    @JCStressMeta(TenantRecordReused.class)
    @Outcome(
            id = {"2, 2", "2, 1", "1, 2"},
            expect = ACCEPTABLE_INTERESTING,
            desc = "Words of a later tenant")
    public static class EpochFirst extends TenantRecordReused {
        /** Sees the same records, and an epoch that never moves. */
        private final TenantLog unchecked = new TenantLog(records, new SlotState(Slab.take(SlotState.BYTES)));

        @Actor
        @Override
        public void senders() {
            super.senders();
        }

        @Actor
        @Override
        public void receiver(JJ_Result r) {
            report(state.epoch() - 1 < TenantLog.DEPTH ? unchecked.read(1) : null, r);
        }
    }
}
