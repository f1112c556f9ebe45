package io.pigeonhole.bench;

import static io.pigeonhole.bench.worker.Peer.*;
import static io.pigeonhole.bench.worker.Work.*;

import io.pigeonhole.bench.Alternation.Pace;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.util.ArrayList;
import java.util.List;

/** The scenarios of topics. */
final class TopicScenarios {
    private static final int SMALL = 32;
    private static final int LARGEST = 1024;

    private TopicScenarios() {}

    static List<Scenario> all(List<Integer> sizes) {
        return List.of(
                sweep(
                        "topic-broadcast",
                        "Round trips through two lossy topics, against two of Agrona's broadcast buffers.",
                        ROUND_TRIP,
                        sizes,
                        PIGEONHOLE_TOPIC,
                        AGRONA_BROADCAST),
                sweep(
                        "topic-rtt",
                        "The same round trips, against the better of Agrona's broadcast and Aeron IPC.",
                        ROUND_TRIP,
                        sizes,
                        PIGEONHOLE_TOPIC,
                        AGRONA_BROADCAST,
                        AERON,
                        AERON_CLAIM,
                        AERON_SMALL_TERMS),
                sweep(
                        "topic-stream",
                        "A publisher streams to one lossless subscriber.",
                        STREAM,
                        sizes,
                        PIGEONHOLE_TOPIC_LOSSLESS,
                        AERON,
                        AERON_CLAIM,
                        AERON_SMALL_TERMS),
                sweep(
                        "topic-four",
                        "A publisher streams to four lossless subscribers, which share one thread.",
                        STREAM,
                        sizes,
                        PIGEONHOLE_TOPIC_FOUR,
                        AERON_FOUR,
                        AERON_FOUR_SMALL_TERMS),
                new Alternation(
                        "topic-stopped",
                        "32 B messages that nobody reads, with 63 stopped lossy subscribers and with none.",
                        Scenarios.lanes(PUBLISH, SMALL, 1, PIGEONHOLE_TOPIC, PIGEONHOLE_TOPIC_STOPPED)),
                new Alternation(
                        "topic-idle",
                        "A subscriber waits in `receive`, for one message in 5 s. The CPU time is that of its whole JVM.",
                        Scenarios.lanes(IDLE, SMALL, 1, PIGEONHOLE_TOPIC_MAY_SLEEP),
                        Pace.SLOW,
                        2));
    }

    /** The targets end at 1 KiB, and so do these sweeps. */
    private static Scenario sweep(String name, String description, Work work, List<Integer> sizes, Peer... peers) {
        List<Lane> lanes = new ArrayList<>();
        for (int bytes :
                sizes.stream().map(size -> Math.min(size, LARGEST)).distinct().toList()) {
            lanes.addAll(Scenarios.lanes(work, bytes, 1, peers));
        }
        return new Alternation(name, description, lanes, Pace.SWEEP, 2);
    }
}
