package io.pigeonhole.bench;

import static io.pigeonhole.bench.worker.Peer.*;
import static io.pigeonhole.bench.worker.Work.*;

import io.pigeonhole.bench.Alternation.Pace;
import io.pigeonhole.bench.report.Units;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Every scenario, in the order of running. */
final class Scenarios {
    private static final int SMALL = 32;
    private static final int BATCH = 64;

    private Scenarios() {}

    static List<Scenario> all() {
        List<Scenario> all = new ArrayList<>();
        all.add(roundTrip());
        all.add(new Alternation(
                "rtt-1k", "1 KiB round trips, timed as those of 32 B.", queues(ROUND_TRIP, 1 << 10, 1)));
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
        all.add(paced("paced-100k", 100_000));
        all.add(paced("paced-1m", 1_000_000));
        for (int bytes : new int[] {8, SMALL, 256, 1 << 10, 8 << 10, 64 << 10, 1 << 20}) {
            all.add(stream(bytes));
        }
        for (int senders : new int[] {1, 4, 32, 256}) {
            all.add(manySenders(senders));
        }
        all.add(put());
        all.add(group());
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

    private static Scenario roundTrip() {
        List<Lane> lanes = queues(ROUND_TRIP, SMALL, 1);
        lanes.addAll(lanes(ROUND_TRIP, SMALL, 1, PIGEONHOLE_WINDOW, BARE_LINE, BARE_LINE_PAUSED, SHARED_LINE));
        return new Alternation(
                "rtt", "32 B round trips, one in flight, each timed alone, less the cost of the clock.", lanes);
    }

    private static Scenario paced(String name, int perSecond) {
        return new Alternation(
                name,
                "32 B round trips offered at %,d a second, timed from when each was due, clock included."
                        .formatted(perSecond),
                queues(PACED, SMALL, perSecond));
    }

    private static Scenario stream(int bytes) {
        List<Lane> lanes = queues(STREAM, bytes, 1);
        lanes.addAll(lanes(STREAM, bytes, 1, PIGEONHOLE_WINDOW));
        if (bytes == SMALL) {
            lanes.addAll(lanes(STREAM, bytes, 1, PIGEONHOLE_MAY_SLEEP));
        }
        String size = bytes >= 1 << 20 ? (bytes >> 20) + "m" : bytes >= 1 << 10 ? (bytes >> 10) + "k" : "" + bytes;
        return new Alternation("stream-" + size, "One sender streams messages of " + Units.size(bytes) + ".", lanes);
    }

    private static Scenario manySenders(int senders) {
        return new Alternation(
                "senders-" + senders,
                "32 B streams to one receiver from " + senders + (senders == 1 ? " thread." : " threads."),
                lanes(MANY_SENDERS, SMALL, senders, PIGEONHOLE, AERON_SHARED, AGRONA_MANY_TO_ONE),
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

    private static List<Lane> queues(Work work, int bytes, int amount) {
        return lanes(work, bytes, amount, PIGEONHOLE, AERON, AGRONA_ONE_TO_ONE, AGRONA_MANY_TO_ONE, CHRONICLE, SOCKET);
    }

    static List<Lane> lanes(Work work, int bytes, int amount, Peer... peers) {
        return new ArrayList<>(Arrays.stream(peers)
                .map(peer -> new Lane(work, peer, bytes, amount))
                .toList());
    }
}
