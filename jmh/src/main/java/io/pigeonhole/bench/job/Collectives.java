package io.pigeonhole.bench.job;

import io.pigeonhole.Elements;
import io.pigeonhole.bench.worker.Job;
import io.pigeonhole.bench.worker.Lane;
import io.pigeonhole.bench.worker.Site;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.Reduction;
import java.io.IOException;

/**
 * Two ranks' collectives on longs, as {@code mpi.c} makes Open MPI's. Each call stamps the first and last word of a
 * block with its number, and checks them in the result.
 */
final class Collectives {
    private final Group group;
    private final int rank;
    private final int words;
    private final long[] sent;
    private final long[] received;
    private final Elements block;
    private final Elements allSent;
    private final Elements allReceived;
    private long sequence;

    private Collectives(Site site, int bytes) {
        this.group = Group.join(site.directory.resolve("group"), site.rank, site.ranks);
        this.rank = site.rank;
        this.words = bytes / Long.BYTES;
        this.sent = new long[2 * words];
        this.received = new long[2 * words];
        this.block = Elements.of(sent, 0, words);
        this.allSent = Elements.of(sent);
        this.allReceived = Elements.of(received);
    }

    static Job open(Lane lane, Site site) throws IOException {
        Collectives calls = new Collectives(site, lane.bytes());
        Lockstep.Operation operation = switch (lane.work()) {
            case ALL_REDUCE -> calls::allReduce;
            case BROADCAST -> calls::broadcast;
            default -> calls::allToAll;
        };
        return new Lockstep(site, lane.amount(), operation);
    }

    private void allReduce() {
        stamp(0, ++sequence);
        group.allReduce(block, Reduction.SUM);
        check(sent, 0, 2 * sequence);
    }

    /** The ranks take turns as the root, so that each call lasts until its data has arrived. */
    private void broadcast() {
        int root = (int) (++sequence & 1);
        if (rank == root) {
            stamp(0, sequence);
        }
        group.broadcast(root, block);
        check(sent, 0, sequence);
    }

    private void allToAll() {
        int other = (1 - rank) * words;
        stamp(other, ++sequence);
        group.allToAll(allSent, allReceived);
        check(received, other, sequence);
    }

    private void stamp(int first, long value) {
        sent[first] = value;
        sent[first + words - 1] = value;
    }

    private void check(long[] result, int first, long value) {
        if (result[first] != value || result[first + words - 1] != value) {
            throw new IllegalStateException("call " + sequence + " has a wrong result");
        }
    }
}
