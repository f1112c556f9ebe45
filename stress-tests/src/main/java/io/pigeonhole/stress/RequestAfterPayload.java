package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** [request]: whoever takes a request sees its payload. */
@JCStressTest
@State
@Outcome(
        id = {"-1", "1"},
        expect = ACCEPTABLE,
        desc = "No request yet, or all of it")
public class RequestAfterPayload {
    final SmallCell small = new SmallCell();

    @Actor
    public void caller() {
        small.post();
    }

    @Actor
    public void responder(J_Result r) {
        r.r1 = small.responder.take() ? small.cell.getLong(0) : -1;
    }

    @JCStressTest
    @State
    @JCStressMeta(RequestAfterPayload.class)
    @Outcome(id = "0", expect = ACCEPTABLE_INTERESTING, desc = "The trailer came before the payload")
    public static class PlainRequest extends RequestAfterPayload {
        @Actor
        @Override
        public void caller() {
            small.cell.putLong(0, SmallCell.REQUEST);
            small.putTrailer(SmallCell.request());
        }

        @Actor
        @Override
        public void responder(J_Result r) {
            super.responder(r);
        }
    }
}
