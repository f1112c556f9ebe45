package io.pigeonhole.bench;

import static java.util.stream.Collectors.joining;

import io.pigeonhole.bench.report.Result;
import io.pigeonhole.bench.worker.Baseline;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Peer;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.bench.worker.Work;
import io.pigeonhole.bench.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Lanes that take turns in short slices, in one set of pinned JVMs. Open MPI's lanes have their turn between rounds. */
record Alternation(String name, String description, List<Lane> lanes, Pace pace, int ranks) implements Scenario {
    /** The compilers count as finished once they have been idle this long, under all lanes. */
    private static final Duration QUIET = Duration.ofMillis(700);

    private static final long CHRONICLE_ROOM = 8L << 30;

    /** How long slices last. Warm-up slices are short, so that the compilers see many of them end. */
    enum Pace {
        USUAL(25, 4, 1),
        /** Many sizes share the time. */
        SWEEP(15, 2, 1),
        CROWDED(75, 25, 2),
        /** Long enough that reading the CPU time is a small part of what is read. */
        SLOW(5_000, 200, 14),
        /** One batch, from cold. */
        ONCE(0, 0, Integer.MAX_VALUE);

        final long sliceNanos;
        final long warmUpSliceNanos;
        final int cost;

        Pace(int sliceMillis, int warmUpSliceMillis, int cost) {
            this.sliceNanos = sliceMillis * 1_000_000L;
            this.warmUpSliceNanos = warmUpSliceMillis * 1_000_000L;
            this.cost = cost;
        }
    }

    Alternation(String name, String description, List<Lane> lanes) {
        this(name, description, lanes, Pace.USUAL, 2);
    }

    @Override
    public Result run(Context context) throws IOException, InterruptedException {
        Result result = new Result(name, description);
        List<Lane> java = chosenLanes(context.options());
        List<Lane> mpi = new ArrayList<>(java);
        java.removeIf(lane -> lane.peer() == Peer.OPEN_MPI);
        mpi.removeAll(java);
        if (Files.getFileStore(context.scratch()).getUsableSpace() < CHRONICLE_ROOM
                && java.removeIf(lane -> lane.peer() == Peer.CHRONICLE)) {
            result.warn("Chronicle Queue is left out, for want of room in --dir.");
        }
        if (!mpi.isEmpty() && !OpenMpi.isInstalled()) {
            result.warn("Open MPI is left out: `mpicc` is not installed.");
            mpi.clear();
        }
        if (java.isEmpty()) {
            throw new IOException("the options leave it nothing to measure");
        }
        int timeout = context.options().timeoutSeconds;
        try (Crew jvms = new Crew(java, context.scratch().resolve("java"), timeout);
                Crew natives = new Crew(mpi, context.scratch().resolve("mpi"), timeout)) {
            context.progress().accept("starting");
            startJvms(jvms, context);
            for (int i = 0; i < java.size(); i++) {
                String label = java.get(i).label();
                Site.noteOf(jvms.directory, i).ifPresent(note -> result.setting(label + ": " + note));
            }
            if (!mpi.isEmpty()) {
                OpenMpi.start(natives, context);
                natives.round(0, pace.sliceNanos);
            }
            if (pace != Pace.ONCE && !warmUp(jvms, context)) {
                result.warn("The warm-up ran out before the compilers were quiet (--warm-up).");
            }
            measure(mpi.isEmpty() ? List.of(jvms) : List.of(jvms, natives), context, result);
        }
        return result;
    }

    /** Baselines stay out of what measures a whole JVM, idle or cold, since two builds in it would add up. */
    private List<Lane> chosenLanes(Options options) {
        List<Lane> chosen = new ArrayList<>();
        for (Lane lane : lanes) {
            if (options.includes(lane.peer())) {
                chosen.add(lane);
                for (Baseline baseline : options.baselines) {
                    if (pace != Pace.SLOW && pace != Pace.ONCE && baseline.canRun(lane)) {
                        chosen.add(lane.withBaseline(baseline.label()));
                    }
                }
            }
        }
        return chosen;
    }

    private void startJvms(Crew crew, Context context) throws IOException, InterruptedException {
        List<String> jvmOptions = new ArrayList<>(Jvm.WORKER_OPTIONS);
        context.options().baselines.forEach(baseline -> jvmOptions.add(baseline.jvmOption()));
        for (int rank = 0; rank < ranks; rank++) {
            List<Object> arguments = new ArrayList<>(List.of(crew.directory, rank, ranks, cpusOf(rank, context)));
            arguments.addAll(crew.lanes);
            crew.start(
                    Jvm.command(jvmOptions, context.options(), Worker.class, arguments),
                    context.logs().resolve(name + "-" + rank + ".log"));
        }
        crew.awaitRanks(ranks);
    }

    /** Each of a pair has a core; many senders have all but the receiver's; more ranks share the pair's two. */
    private String cpusOf(int rank, Context context) {
        List<Integer> cpus = new ArrayList<>(context.options().cpus);
        if (ranks > 2) {
            cpus = cpus.subList(0, 2);
        } else if (rank == 0 && lanes.get(0).work() == Work.MANY_SENDERS) {
            cpus.remove(1);
        } else {
            cpus = cpus.subList(rank, rank + 1);
        }
        return cpus.stream().map(String::valueOf).collect(joining(","));
    }

    private boolean warmUp(Crew crew, Context context) throws IOException, InterruptedException {
        context.progress().accept("warming up");
        long lastBusy = System.nanoTime();
        long deadline = lastBusy + context.options().warmUp().toNanos() * (pace == Pace.SWEEP ? 2 : 1);
        long longestRest = Math.max(100, 4L * crew.lanes.size());
        long compiled = 0;
        for (int round = 0; System.nanoTime() - deadline < 0; round++) {
            long before = crew.jitMillis();
            crew.round(round, pace.warmUpSliceNanos);
            Thread.sleep(Math.min(crew.jitMillis() - before, longestRest)); // leaves the cores to busy compilers
            if (crew.jitMillis() - compiled > QUIET.toMillis() / 20) { // the harness's own methods trickle in for long
                compiled = crew.jitMillis();
                lastBusy = System.nanoTime();
            } else if (System.nanoTime() - lastBusy > QUIET.toNanos()) {
                return true;
            }
        }
        return false;
    }

    private void measure(List<Crew> crews, Context context, Result result) throws IOException, InterruptedException {
        int rounds = pace == Pace.ONCE ? 1 : context.options().rounds(pace.cost);
        long compiled = crews.get(0).jitMillis();
        List<Crew> order = new ArrayList<>(crews);
        for (int round = 0; round < rounds; round++) {
            context.progress().accept("round " + (round + 1) + " of " + rounds);
            for (Crew crew : order) {
                var slices = crew.round(round, pace.sliceNanos);
                crew.lanes.forEach(lane -> result.add(lane, Objects.requireNonNull(slices.get(lane))));
            }
            Collections.reverse(order);
        }
        if (pace != Pace.ONCE) {
            result.note("Rounds: %d. Slices: %d ms. The compilers worked for %d ms during them."
                    .formatted(rounds, pace.sliceNanos / 1_000_000, crews.get(0).jitMillis() - compiled));
        }
    }
}
