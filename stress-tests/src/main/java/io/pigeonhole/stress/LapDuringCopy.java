package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.protocol.topic.TopicReader;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [lap]: a lossy subscriber that the publisher overtakes in mid-copy gets a later message, under its own number. */
@JCStressTest
@State
@Outcome(id = "1", expect = ACCEPTABLE, desc = "The copy was made in time")
@Outcome(
        id = {"2", "3", "4", "5", "NOTHING"},
        expect = ACCEPTABLE,
        desc = "The subscriber was overtaken, and went on")
public class LapDuringCopy {
    final SmallTopic topic = new SmallTopic(false, SmallTopic.KEPT);
    private final TopicReader reader = topic.join(SubscriberTable.LOSSY);

    @Actor
    public void publisher() {
        topic.publish();
        topic.publish();
    }

    @Actor
    public void subscriber(L_Result r) {
        SmallTopic.dither(16);
        r.r1 = SmallTopic.next(reader);
    }

    @JCStressTest
    @State
    @JCStressMeta(LapDuringCopy.class)
    @Outcome(id = "TORN", expect = ACCEPTABLE_INTERESTING, desc = "Overwritten after the check")
    public static class CheckBeforeCopy extends LapDuringCopy {
        @Actor
        @Override
        public void publisher() {
            super.publisher();
        }

        @Actor
        @Override
        public void subscriber(L_Result r) {
            SmallTopic.dither(16);
            int offset = topic.memory.ring.payloadOffset(Frame.bytes(SmallTopic.SIZE));
            r.r1 = topic.memory.oldest.positionAcquire() > 0
                    ? "NOTHING"
                    : SmallTopic.describe(topic.memory.ring, offset, 1);
        }
    }
}
