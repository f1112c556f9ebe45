package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.LatestTable;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.protocol.topic.TopicReader;
import java.util.Objects;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** [stamp]: a latest subscriber gets a whole message while the publisher goes round both of the tag's copies. */
@JCStressTest
@State
@Outcome(
        id = {"1", "2", "3"},
        expect = ACCEPTABLE,
        desc = "A whole message")
@Outcome(
        id = "NOTHING",
        expect = ACCEPTABLE,
        desc = "The copy was overwritten, and the next look will find a newer one")
public class LatestDuringWrite {
    final SmallTopic topic = new SmallTopic(true, 1);
    final TopicReader reader = topic.join(SubscriberTable.LATEST);

    @Actor
    public void publisher() {
        topic.publish();
        topic.publish();
    }

    @Actor
    public void subscriber(L_Result r) {
        SmallTopic.dither(32);
        r.r1 = SmallTopic.next(reader);
    }

    @JCStressTest
    @State
    @JCStressMeta(LatestDuringWrite.class)
    @Outcome(id = "TORN", expect = ACCEPTABLE_INTERESTING, desc = "Overwritten during the copy")
    public static class NoRecheck extends LatestDuringWrite {
        @Actor
        @Override
        public void publisher() {
            super.publisher();
        }

        @Actor
        @Override
        public void subscriber(L_Result r) {
            LatestTable table = Objects.requireNonNull(topic.memory.latest);
            Region copy = reader.payloads();
            int newer = table.newerCopy(0);
            long stamp = table.stampAcquire(newer);
            SmallTopic.dither(32);
            table.getPayload(newer, copy);
            r.r1 = stamp == 0 ? "NOTHING" : SmallTopic.describe(copy, 0, stamp);
        }
    }
}
