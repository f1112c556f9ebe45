package io.pigeonhole.internal.group.progress;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.layout.CollectiveMemory;
import io.pigeonhole.layout.Region;
import io.pigeonhole.protocol.group.Arrivals;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A barrier on shared words. Every rank reads every other's word, so one that has arrived holds nobody up while it
 * computes, and a wait knows exactly whom it depends on. As a condition, it holds once the wait is over, for good or ill.
 */
public final class Barrier implements BooleanSupplier {
    /** Ranks that arrive together meet within this many looks, which are quicker for leaving the mailboxes alone. */
    private static final int QUICK_LOOKS = 64;

    /** At least this much is copied between distant cores in the time of one look. */
    private static final int BYTES_PER_LOOK = 32;

    private final Endpoint endpoint;
    private final Peer[] peers;
    private final CollectiveMemory memory;
    private final Arrivals arrivals;
    private long framesBefore;
    private boolean pending;

    Barrier(Endpoint endpoint, Peer[] peers, CollectiveMemory memory) {
        this.endpoint = endpoint;
        this.peers = peers;
        this.memory = memory;
        this.arrivals = new Arrivals(memory, endpoint.rank);
    }

    public boolean isPending() {
        return pending;
    }

    /** Precedes an arrival, and any write to the staging: until the last barrier is passed, others may be reading it. */
    public void checkMayArrive() {
        if (pending) {
            throw new IllegalStateException("this rank has arrived at a barrier; call awaitBarrier() first");
        }
        checkNobodyLost(1);
    }

    /** Arrives, and leaves the wait for later. */
    public void arrive(long signature, long value) {
        publish(signature, value);
        wakeSleepers();
    }

    /**
     * Arrives and waits. The fence before a wake-up stalls the core, so it is put off until the others are seen.
     *
     * @param copyBytes how much another rank may have to copy before it arrives, which is no reason to fall asleep
     */
    public void pass(long signature, long value, int copyBytes) {
        publish(signature, value);
        int looks = endpoint.progress.isWorthLooking() ? QUICK_LOOKS + copyBytes / BYTES_PER_LOOK : 0;
        while (looks-- > 0 && !arrivals.haveAllArrived()) {
            Thread.onSpinWait();
        }
        wakeSleepers();
        await(Progress.FOREVER);
    }

    /** Returns false when the time is up. Otherwise it passes, and throws unless all arrived by the same call. */
    public boolean await(long timeoutNanos) {
        checkPending();
        endpoint.progress.onBarrier();
        if (!arrivals.haveAllArrived() && !endpoint.await(this, timeoutNanos)) {
            return false;
        }
        depart();
        return true;
    }

    /** As {@link #await}, with one round of progress in place of the wait. */
    public boolean test() {
        checkPending();
        if (!arrivals.haveAllArrived()) {
            endpoint.progress.poke();
            endpoint.checkOpen(); // a callback may have closed the group
        }
        return getAsBoolean() && await(0);
    }

    /** Never holds once a callback has closed the group, as the last rank to close empties the shared memory. */
    @Override
    public boolean getAsBoolean() {
        return !endpoint.isClosed() && (arrivals.haveAllArrived() || lostAndMissing(0) != null);
    }

    /**
     * Asks the other ranks to {@linkplain Endpoint#wake wake} this one when they arrive, and fences. A wait calls it
     * before each sleep, and then looks at the condition once more.
     */
    void announceSleep() {
        arrivals.announceSleep();
    }

    /** Whether a lost rank will be missing from the next barrier, and so from all later ones. */
    public boolean isNextDoomed() {
        return lostAndMissing(1) != null;
    }

    /** What a rank brought to the barrier that this one passed last. */
    public long valueOf(int rank) {
        return arrivals.valueOf(rank);
    }

    /** Holds the buffers of {@link #nextStaging} and {@link #stagingOf}. */
    public Region staging() {
        return memory.region;
    }

    /** The size of each of those buffers. */
    public int stagingBytes() {
        return memory.stagingBytes;
    }

    /** The offset at which this rank writes for the next barrier. */
    public int nextStaging() {
        return arrivals.nextStaging();
    }

    /** The offset of what a rank wrote for the barrier that this one passed last. */
    public int stagingOf(int rank) {
        return arrivals.stagingOf(rank);
    }

    List<Integer> missing() {
        return IntStream.range(0, peers.length)
                .filter(rank -> !arrivals.hasArrived(rank, 0))
                .boxed()
                .toList();
    }

    private void publish(long signature, long value) {
        long frames = 0;
        for (Peer peer : peers) {
            frames += peer.joined.framesSent;
        }
        arrivals.arrive(signature, value, frames != framesBefore);
        framesBefore = frames;
        pending = true;
    }

    private void wakeSleepers() {
        if (arrivals.owesWakeUp()) {
            for (int first = 0; first < peers.length; first += Long.SIZE) {
                for (long bits = memory.takeSleepers(first); bits != 0; bits &= bits - 1) {
                    int rank = first + Long.numberOfTrailingZeros(bits);
                    if (rank < peers.length && rank != endpoint.rank) {
                        endpoint.wake(rank);
                    }
                }
            }
        }
    }

    private void depart() {
        arrivals.withdrawSleep();
        boolean complete = arrivals.haveAllArrived();
        if (arrivals.hasAnySent()) {
            endpoint.progress.drain(); // first, so that the barrier can be awaited again if this throws
        }
        pending = false;
        if (!complete) {
            checkNobodyLost(0);
            throw new MailboxException("the group's shared memory is damaged; start all ranks again");
        }
        if (!arrivals.doSignaturesAgree()) {
            throw mismatch();
        }
    }

    private void checkPending() {
        if (!pending) {
            throw new IllegalStateException("this rank has not arrived at a barrier; call arrive() first");
        }
    }

    private MailboxException mismatch() {
        long own = arrivals.signatureOf(endpoint.rank);
        int differing = 0;
        for (int rank = peers.length - 1; rank >= 0; rank--) {
            differing = arrivals.signatureOf(rank) == own ? differing : rank;
        }
        for (int rank = 0; rank < peers.length; rank++) {
            if (arrivals.signatureOf(rank) == Signature.REFUSED) {
                return new MailboxException("rank " + rank
                        + " could not begin this collective call, so no rank made it; its own error says why");
            }
        }
        return new MailboxException("rank " + endpoint.rank + " called " + Signature.describe(own) + " while rank "
                + differing + " called " + Signature.describe(arrivals.signatureOf(differing))
                + "; every rank must make the same collective calls in the same order");
    }

    private void checkNobodyLost(int ahead) {
        Peer blamed = lostAndMissing(ahead);
        if (blamed != null) {
            endpoint.progress.enter(); // it may be the background thread that found out
            try {
                throw blamed.loss();
            } finally {
                endpoint.progress.exit();
            }
        }
    }

    /**
     * A lost rank that is missing from the last barrier or, if {@code ahead} is 1, from the next. A rank that left may
     * have done so because another died, so the dead are named first.
     */
    private @Nullable Peer lostAndMissing(int ahead) {
        Peer blamed = null;
        for (Peer peer : peers) {
            if (peer.lost
                    && (blamed == null || blamed.fate == Peer.Fate.LEFT)
                    && !arrivals.hasArrived(peer.rank, ahead)) {
                blamed = peer;
            }
        }
        return blamed;
    }
}
