package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.protocol.topic.TopicReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.LL_Result;

/** [join]: a lossless subscriber that joins at the oldest message either holds the publisher or starts further on. */
@JCStressTest
@State
@Outcome(id = "false, 1", expect = ACCEPTABLE, desc = "The joiner came first")
@Outcome(id = "true, 2", expect = ACCEPTABLE, desc = "The publisher came first")
@Outcome(id = "false, 2", expect = ACCEPTABLE, desc = "Each saw the other")
public class JoinAgainstReclaim {
    final SmallTopic topic = new SmallTopic(false, SmallTopic.KEPT);
    private @Nullable TopicReader reader;

    @Actor
    public void publisher(LL_Result r) {
        SmallTopic.dither(32);
        r.r1 = topic.publish();
    }

    @Actor
    public void subscriber() {
        reader = topic.join(SubscriberTable.LOSSLESS);
    }

    @Arbiter
    public void later(LL_Result r) {
        r.r2 = SmallTopic.next(Objects.requireNonNull(reader));
    }

    /** The joiner checks {@code oldest}, which the publisher moves only after it has looked at the cursors. */
    @JCStressTest
    @State
    @JCStressMeta(JoinAgainstReclaim.class)
    @Outcome(id = "true, 1", expect = ACCEPTABLE_INTERESTING, desc = "It starts at a message that is gone")
    public static class NoIntent extends JoinAgainstReclaim {
        private long start;

        @Actor
        @Override
        public void publisher(LL_Result r) {
            super.publisher(r);
        }

        @Actor
        @Override
        public void subscriber() {
            SmallTopic.dither(32);
            topic.memory.seats.putTenancyRelease(0, SubscriberTable.tenancy(1, SubscriberTable.LOSSLESS));
            start = topic.memory.oldest.positionAcquire();
        }

        @Arbiter
        @Override
        public void later(LL_Result r) {
            r.r2 = start == 0 ? "1" : "2";
        }
    }
}
