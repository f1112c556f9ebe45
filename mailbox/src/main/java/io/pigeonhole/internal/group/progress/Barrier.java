package io.pigeonhole.internal.group.progress;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Peer;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Counts each rank's arrivals. Every rank tells every other directly, so one that has arrived holds nobody up while it
 * computes, and a wait knows exactly whom it depends on. As a condition, it holds once the wait is over, for good or ill.
 */
public final class Barrier implements BooleanSupplier {
    private final int self;
    private final Peer[] peers;
    private final Outbox outbox;
    private final long[] arrivals;

    /** Two places for each rank, as another can be one arrival ahead of this one and no more. */
    private final long[] signatures;

    private final long[] values;
    private boolean pending;

    Barrier(int self, Peer[] peers, Outbox outbox) {
        this.self = self;
        this.peers = peers;
        this.outbox = outbox;
        this.arrivals = new long[peers.length];
        this.signatures = new long[2 * peers.length];
        this.values = new long[2 * peers.length];
    }

    public boolean isPending() {
        return pending;
    }

    public void arrive(long signature, long value) {
        if (pending) {
            throw new IllegalStateException("this rank has arrived at a barrier; call awaitBarrier() first");
        }
        checkNextIsPossible();
        for (int rank = 0; rank < peers.length && outbox.hasBacklog(); rank++) {
            outbox.reserveSignals(rank);
        }
        for (int rank = 0; rank < peers.length; rank++) {
            if (rank != self) {
                outbox.signal(rank, Envelope.ARRIVE, signature, value);
            }
        }
        record(self, signature, value);
        pending = true;
    }

    /** Returns false for an arrival that cannot be right. */
    boolean onArrive(Peer peer, long signature, long value) {
        if (peer.rank == self || arrivals[peer.rank] > arrivals[self]) {
            return false;
        }
        record(peer.rank, signature, value);
        return true;
    }

    @Override
    public boolean getAsBoolean() {
        boolean everybody = true;
        for (Peer peer : peers) {
            if (arrivals[peer.rank] < arrivals[self]) {
                if (peer.lost) {
                    return true;
                }
                everybody = false;
            }
        }
        return everybody && !outbox.hasUnsentSignals();
    }

    /** Follows the wait, and throws unless every rank arrived by the same call. */
    void depart() {
        pending = false;
        checkNobodyLostBefore(arrivals[self]);
        for (int rank = 0; rank < peers.length; rank++) {
            if (signatures[place(rank)] != signatures[place(self)]) {
                throw mismatch(rank);
            }
        }
    }

    private MailboxException mismatch(int rank) {
        for (int other = 0; other < peers.length; other++) {
            if (signatures[place(other)] == Signature.REFUSED) {
                return new MailboxException("rank " + other
                        + " could not begin this collective call, so no rank made it; its own error says why");
            }
        }
        return new MailboxException("rank " + self + " called " + Signature.describe(signatures[place(self)])
                + " while rank " + rank + " called " + Signature.describe(signatures[place(rank)])
                + "; every rank must make the same collective calls in the same order");
    }

    /** Whether a lost rank will be missing from the next barrier, and so from all later ones. */
    public boolean isNextDoomed() {
        return lostBefore(arrivals[self] + 1) != null;
    }

    void checkNextIsPossible() {
        checkNobodyLostBefore(arrivals[self] + 1);
    }

    List<Integer> missing() {
        return IntStream.range(0, peers.length)
                .filter(rank -> arrivals[rank] < arrivals[self])
                .boxed()
                .toList();
    }

    /** What a rank brought to the barrier that this one passed last. */
    public long valueOf(int rank) {
        return values[place(rank)];
    }

    private void record(int rank, long signature, long value) {
        int place = 2 * rank + (int) (++arrivals[rank] & 1);
        signatures[place] = signature;
        values[place] = value;
    }

    private int place(int rank) {
        return 2 * rank + (int) (arrivals[self] & 1);
    }

    private void checkNobodyLostBefore(long arrival) {
        Peer blamed = lostBefore(arrival);
        if (blamed != null) {
            throw blamed.loss();
        }
    }

    /** A rank that left may have done so because another died, so the dead are named first. */
    private @Nullable Peer lostBefore(long arrival) {
        Peer blamed = null;
        for (Peer peer : peers) {
            if (peer.lost && arrivals[peer.rank] < arrival && (blamed == null || blamed.fate == Peer.Fate.LEFT)) {
                blamed = peer;
            }
        }
        return blamed;
    }
}
