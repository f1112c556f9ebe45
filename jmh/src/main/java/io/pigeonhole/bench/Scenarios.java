package io.pigeonhole.bench;

import static io.pigeonhole.bench.worker.Peer.*;
import static io.pigeonhole.bench.worker.Work.*;

import io.pigeonhole.bench.Alternation.Pace;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Sizes;
import io.pigeonhole.bench.worker.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every scenario, in the order of running. */
final class Scenarios {
    private static final int SMALL = 32;
    private static final int BATCH = 64;

    /** Aeron can claim only what fits one frame. */
    private static final int LARGEST_CLAIM = 16 << 10;

    private Scenarios() {}

    static List<Scenario> all(List<Integer> sizes) {
        List<Scenario> all = new ArrayList<>();
        all.add(roundTrip(sizes));
        all.add(stream(sizes));
        all.add(new Alternation(
                "mixed",
                "One sender streams the sweep's sizes up to 1,500 B, each as likely as another, in a seeded order.",
                rings(MIXED_STREAM, Sizes.LARGEST_MIXED)));
        all.add(batches());
        all.add(new Alternation(
                "silent",
                "32 B round trips beside 255 attached senders that send nothing.",
                lanes(ROUND_TRIP, SMALL, 1, PIGEONHOLE, PIGEONHOLE_CROWDED)));
        all.add(new Alternation(
                "sleepers",
                "32 B round trips between two processes that sleep for every message.",
                lanes(ROUND_TRIP, SMALL, 1, PIGEONHOLE_NO_SPIN, BLOCKING_SOCKET)));
        all.add(new Alternation(
                "idle",
                "A receiver waits in `receive`, for one message in 5 s. The CPU time is that of its whole JVM.",
                lanes(IDLE, SMALL, 1, PIGEONHOLE_MAY_SLEEP),
                Pace.SLOW,
                2));
        all.addAll(calls(sizes));
        all.addAll(TopicScenarios.all(sizes));
        all.add(paced("paced-100k", 100_000));
        all.add(paced("paced-1m", 1_000_000));
        for (int senders : new int[] {1, 4, 32, 256}) {
            all.add(manySenders(senders));
        }
        all.add(put());
        all.add(group());
        all.add(collectives());
        all.add(new Alternation(
                "barriers-8",
                "Eight ranks on two CPUs pass 10,000 barriers, with no warm-up.",
                lanes(BARRIER, SMALL, 10_000, PIGEONHOLE_GROUP),
                Pace.ONCE,
                8));
        all.add(reaping());
        all.add(new ColdStart());
        return all;
    }

    private static Scenario roundTrip(List<Integer> sizes) {
        return new Alternation(
                "rtt",
                "Round trips of each size, one in flight, each timed alone, less the cost of the clock.",
                sweep(ROUND_TRIP, sizes, PIGEONHOLE_WINDOW, BARE_LINE, BARE_LINE_PAUSED, SHARED_LINE),
                Pace.SWEEP,
                2);
    }

    private static List<Scenario> calls(List<Integer> sizes) {
        List<Lane> lanes = new ArrayList<>();
        for (int bytes : sizes) {
            lanes.addAll(lanes(ROUND_TRIP, bytes, 1, PIGEONHOLE_CALL));
            rings(ROUND_TRIP, bytes).stream()
                    .filter(lane -> lane.peer().isRival())
                    .forEach(lanes::add);
        }
        return List.of(
                new Alternation(
                        "calls", "Calls of each size, against a round trip on two rings.", lanes, Pace.SWEEP, 2),
                new Alternation(
                        "calls-silent",
                        "32 B calls beside 31 attached callers that make none.",
                        lanes(ROUND_TRIP, SMALL, 1, PIGEONHOLE_CALL, PIGEONHOLE_CALL_CROWDED)),
                new Alternation(
                        "calls-sleepers",
                        "32 B calls between two processes that sleep for every request and reply.",
                        lanes(ROUND_TRIP, SMALL, 1, PIGEONHOLE_CALL_NO_SPIN, BLOCKING_SOCKET)));
    }

    private static Scenario paced(String name, int perSecond) {
        return new Alternation(
                name,
                "32 B round trips offered at %,d a second, timed from when each was due, clock included."
                        .formatted(perSecond),
                queues(PACED, SMALL, perSecond));
    }

    private static Scenario stream(List<Integer> sizes) {
        return new Alternation(
                "stream",
                "One sender streams messages of each size.",
                sweep(STREAM, sizes, PIGEONHOLE_WINDOW, PIGEONHOLE_MAY_SLEEP),
                Pace.SWEEP,
                2);
    }

    private static Scenario batches() {
        List<Lane> lanes = rings(STREAM, SMALL);
        lanes.addAll(lanes(STREAM, SMALL, 1, PIGEONHOLE_BATCHES, AERON_BLOCKS));
        return new Alternation("batches", "One sender streams 32 B messages, in batches of 16 and one by one.", lanes);
    }

    private static Scenario manySenders(int senders) {
        List<Lane> lanes = lanes(MANY_SENDERS, SMALL, senders, PIGEONHOLE, AERON_SHARED, AGRONA_MANY_TO_ONE);
        if (senders == 4) {
            lanes.addAll(lanes(MANY_SENDERS, SMALL, senders, AERON_EACH, AGRONA_EACH));
        }
        return new Alternation(
                "senders-" + senders,
                "32 B streams to one receiver from " + senders + (senders == 1 ? " thread." : " threads."),
                lanes,
                senders > 4 ? Pace.CROWDED : Pace.USUAL,
                2);
    }

    private static Scenario put() {
        List<Lane> lanes = lanes(PUT, SMALL, 256, PIGEONHOLE_WINDOW, PLAIN_COPY, OPEN_MPI);
        lanes.addAll(lanes(PUT, 1 << 20, 1, PIGEONHOLE_WINDOW, PLAIN_COPY, OPEN_MPI));
        lanes.addAll(placementGauges());
        return new Alternation("put", "Puts into the memory of a process that takes no part.", lanes);
    }

    private static Scenario group() {
        List<Lane> lanes = placementGauges();
        for (Work work : List.of(MATCHED_ROUND_TRIP, SYNCHRONOUS_SEND, BARRIER)) {
            lanes.addAll(lanes(work, SMALL, BATCH, PIGEONHOLE_GROUP, OPEN_MPI));
        }
        return new Alternation("group", "Two ranks and 32 B messages. The times are means over a slice.", lanes);
    }

    private static Scenario collectives() {
        List<Lane> lanes = placementGauges();
        for (Work work : List.of(Work.ALL_REDUCE, Work.BROADCAST, Work.ALL_TO_ALL)) {
            for (int bytes : new int[] {Long.BYTES, 16 << 10, 1 << 20}) {
                lanes.addAll(lanes(work, bytes, bytes == 1 << 20 ? 2 : BATCH, PIGEONHOLE_GROUP, OPEN_MPI));
            }
        }
        return new Alternation(
                "collectives",
                "Two ranks and blocks of longs: a sum in place, a broadcast from each rank in turn, and an exchange of"
                        + " one block for each rank. The times are means over a slice.",
                lanes);
    }

    private static Scenario reaping() {
        List<Lane> lanes = lanes(REAP, Long.BYTES, 10, PIGEONHOLE_GROUP);
        lanes.addAll(lanes(REAP, Long.BYTES, 100_000, PIGEONHOLE_GROUP));
        return new Alternation(
                "reap",
                "One rank sends itself a message, reaps the receive that it finishes, and posts that again."
                        + " Ten receives take turns, and the rest stay outstanding.",
                lanes,
                Pace.USUAL,
                1);
    }

    /** Open MPI has processes of its own, so each pair times the bare line to show how far apart its cores were. */
    private static List<Lane> placementGauges() {
        return lanes(LINE, Long.BYTES, BATCH, BARE_LINE, OPEN_MPI);
    }

    /** Chronicle Queue keeps every message, and would fill the memory if it ran at all sizes. */
    private static List<Lane> sweep(Work work, List<Integer> sizes, Peer... onlyWhenSmall) {
        List<Lane> lanes = new ArrayList<>();
        for (int bytes : sizes) {
            lanes.addAll(rings(work, bytes));
            lanes.addAll(lanes(work, bytes, 1, SOCKET));
            if (Sizes.TARGETED.contains(bytes)) {
                lanes.addAll(lanes(work, bytes, 1, CHRONICLE));
            }
            if (bytes == SMALL) {
                lanes.addAll(lanes(work, bytes, 1, onlyWhenSmall));
            }
        }
        return lanes;
    }

    /** Pigeonhole, and every set-up of Aeron and Agrona that can carry the size. */
    private static List<Lane> rings(Work work, int bytes) {
        List<Lane> lanes = lanes(work, bytes, 1, PIGEONHOLE, AERON, AGRONA_ONE_TO_ONE, AGRONA_MANY_TO_ONE);
        if (bytes <= LARGEST_CLAIM) {
            lanes.addAll(lanes(work, bytes, 1, AERON_CLAIM, AERON_SMALL_TERMS));
        }
        return lanes;
    }

    private static List<Lane> queues(Work work, int bytes, int amount) {
        return lanes(work, bytes, amount, PIGEONHOLE, AERON, AGRONA_ONE_TO_ONE, AGRONA_MANY_TO_ONE, CHRONICLE, SOCKET);
    }

    static List<Lane> lanes(Work work, int bytes, int amount, Peer... peers) {
        return new ArrayList<>(Arrays.stream(peers)
                .map(peer -> new Lane(work, peer, bytes, amount))
                .toList());
    }
}
