package io.pigeonhole.bench.report;

import static io.pigeonhole.bench.report.Metric.*;
import static io.pigeonhole.bench.worker.Peer.*;

import io.pigeonhole.bench.report.Target.Bound;
import io.pigeonhole.bench.report.Target.Kind;
import io.pigeonhole.bench.report.Target.Rival;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.util.List;
import java.util.function.Predicate;

/** What Pigeonhole aims for, apart from the means over sizes, which {@link Sweep} has. */
final class Targets {
    private static final Predicate<Lane> OURS = by(PIGEONHOLE);
    private static final Predicate<Lane> SMALL = lane -> lane.bytes() == 32;
    private static final Rival BEST =
            new Rival("best peer", SMALL.and(lane -> lane.peer().isRival()));
    private static final Rival EACH = new Rival("a ring or publication each", by(AERON_EACH, AGRONA_EACH));
    private static final Rival ALONE = new Rival("none silent", OURS);

    static final List<Target> ALL = List.of(
            new Target("32 B stream in batches of 16", "batches", RATE, by(PIGEONHOLE_BATCHES), BEST, atLeast(2)),
            new Target("Four busy senders", "senders-4", RATE, OURS, EACH, atLeast(1.2)),
            new Target("Round trip, 255 silent senders", "silent", MEDIAN, by(PIGEONHOLE_CROWDED), ALONE, atMost(1.1)),
            new Target("32 B stream, may sleep", "stream", RATE, by(PIGEONHOLE_MAY_SLEEP), BEST, atLeast(1)),
            new Target("Four busy senders", "senders-4", RATE, OURS, rival(AGRONA_MANY_TO_ONE), atLeast(1.5)),
            new Target("Four busy senders", "senders-4", RATE, OURS, rival(AERON_SHARED), atLeast(1.5)),
            new Target("32 B call", "calls", MEDIAN, SMALL.and(by(PIGEONHOLE_CALL)), BEST, atMost(0.8)),
            new Target(
                    "Call, 31 silent callers",
                    "calls-silent",
                    MEDIAN,
                    by(PIGEONHOLE_CALL_CROWDED),
                    new Rival("none silent", by(PIGEONHOLE_CALL)),
                    atMost(1.1)),
            new Target(
                    "Call between sleepers",
                    "calls-sleepers",
                    MEDIAN,
                    by(PIGEONHOLE_CALL_NO_SPIN),
                    rival(BLOCKING_SOCKET),
                    atMost(1.1)),
            new Target(
                    "Publish, 63 stopped subscribers",
                    "topic-stopped",
                    MEAN,
                    by(PIGEONHOLE_TOPIC_STOPPED),
                    new Rival("no subscriber", by(PIGEONHOLE_TOPIC)),
                    atMost(1.05)),
            new Target("Idle subscriber's CPU", "topic-idle", CPU, by(PIGEONHOLE_TOPIC_MAY_SLEEP), null, under(0.005)),
            group("Group round trip", Work.MATCHED_ROUND_TRIP, 0.8),
            group("Synchronous send", Work.SYNCHRONOUS_SEND, 0.8),
            group("Two-rank barrier", Work.BARRIER, 0.7),
            collective(Work.ALL_REDUCE, 8, 0.8),
            collective(Work.ALL_REDUCE, 1 << 20, 1),
            collective(Work.BROADCAST, 8, 0.8),
            collective(Work.BROADCAST, 1 << 20, 1),
            collective(Work.ALL_TO_ALL, 8, 0.8),
            collective(Work.ALL_TO_ALL, 1 << 20, 1),
            put(32, MEAN, OPEN_MPI, atMost(0.5)),
            put(1 << 20, RATE, PLAIN_COPY, atLeast(0.9)),
            new Target(
                    "Cold JVM to first message",
                    "cold",
                    DURATION,
                    OURS,
                    rival(EMPTY_MAIN),
                    new Bound(Kind.EXCESS_UNDER, 100e6)),
            new Target("Idle receiver's CPU", "idle", CPU, by(PIGEONHOLE_MAY_SLEEP), null, under(0.005)),
            new Target(
                    "Round trip between sleepers",
                    "sleepers",
                    MEDIAN,
                    by(PIGEONHOLE_NO_SPIN),
                    rival(BLOCKING_SOCKET),
                    atMost(1.25)),
            new Target(
                    "Reap one of 100,000",
                    "reap",
                    MEAN,
                    lane -> lane.amount() == 100_000,
                    new Rival("one of 10", lane -> lane.amount() == 10),
                    atMost(2)),
            new Target("10,000 barriers, 8 ranks", "barriers-8", DURATION, by(PIGEONHOLE_GROUP), null, under(15e9)));

    private Targets() {}

    private static Target group(String label, Work work, double ratio) {
        Predicate<Lane> doing = lane -> lane.work() == work;
        Rival mpi = new Rival(OPEN_MPI.label, doing.and(by(OPEN_MPI)));
        return new Target(label, "group", MEAN, doing.and(by(PIGEONHOLE_GROUP)), mpi, atMost(ratio));
    }

    private static Target collective(Work work, int bytes, double ratio) {
        Predicate<Lane> doing = lane -> lane.work() == work && lane.bytes() == bytes;
        Rival mpi = new Rival(OPEN_MPI.label, doing.and(by(OPEN_MPI)));
        String label = Units.size(bytes) + " " + work.label;
        return new Target(label, "collectives", MEAN, doing.and(by(PIGEONHOLE_GROUP)), mpi, atMost(ratio));
    }

    private static Target put(int bytes, Metric metric, Peer peer, Bound bound) {
        Predicate<Lane> sized = lane -> lane.work() == Work.PUT && lane.bytes() == bytes;
        Rival rival = new Rival(peer.label, sized.and(by(peer)));
        return new Target(Units.size(bytes) + " put", "put", metric, sized.and(by(PIGEONHOLE_WINDOW)), rival, bound);
    }

    private static Predicate<Lane> by(Peer... peers) {
        return lane -> List.of(peers).contains(lane.peer());
    }

    private static Rival rival(Peer peer) {
        return new Rival(peer.label, by(peer));
    }

    private static Bound atMost(double ratio) {
        return new Bound(Kind.RATIO_AT_MOST, ratio);
    }

    private static Bound atLeast(double ratio) {
        return new Bound(Kind.RATIO_AT_LEAST, ratio);
    }

    private static Bound under(double limit) {
        return new Bound(Kind.UNDER, limit);
    }
}
