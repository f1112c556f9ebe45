package io.pigeonhole.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE_INTERESTING;

import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicSignals;
import io.pigeonhole.protocol.topic.Sleepers;
import io.pigeonhole.protocol.topic.TopicReader;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** [wake]: under FENCING, a subscriber either finds the message at its last look or has its bell rung. */
@JCStressTest
@State
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "The subscriber stays awake")
@Outcome(id = "true, false", expect = ACCEPTABLE, desc = "It stays awake, and is rung for nothing")
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "It sleeps, and the publisher rings")
public class PublishAgainstSleep {
    final SmallTopic topic = new SmallTopic(false, 0);
    private final Sleepers sleepers = new Sleepers(topic.memory.signals);
    private final TopicReader reader = topic.join(SubscriberTable.LOSSLESS);

    public PublishAgainstSleep() {
        topic.memory.signals.getAndSetSleeperBits(TopicSignals.FENCING);
    }

    @Actor
    public void publisher(ZZ_Result r) {
        topic.publishOnly();
        r.r1 = sleepers.take() != 0;
    }

    @Actor
    public void subscriber(ZZ_Result r) {
        SmallTopic.dither(16);
        r.r2 = sleepers.raise(0) && reader.isCaughtUp();
    }

    @JCStressTest
    @State
    @JCStressMeta(PublishAgainstSleep.class)
    @Outcome(id = "false, true", expect = ACCEPTABLE_INTERESTING, desc = "Asleep on a message, and nobody rings")
    public static class NoPublisherFence extends PublishAgainstSleep {
        @Actor
        @Override
        public void publisher(ZZ_Result r) {
            topic.publishOnly();
            r.r1 = topic.memory.signals.sleepersAcquire() != TopicSignals.FENCING;
        }

        @Actor
        @Override
        public void subscriber(ZZ_Result r) {
            super.subscriber(r);
        }
    }
}
