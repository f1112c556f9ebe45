package io.pigeonhole.internal.group.progress;

import static io.pigeonhole.internal.waiting.Backoff.MILLISECOND;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.group.matching.Inbox;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The engine: it moves frames in and out, notices lost ranks, runs callbacks, and waits. */
public final class Progress {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final long SPIN_NANOS = 50_000;
    private static final long MAX_NAP_NANOS = MILLISECOND;
    private static final int TURNS_PER_CLOCK = 256;

    public final Completions completions = new Completions();
    public final Outbox outbox;
    final Inbox inbox;
    public final Barrier barrier;

    private final int self;
    private final Peer[] peers;
    private final FrameDispatcher high;
    private final FrameDispatcher normal;
    private final Selector selector;
    private final SpinPolicy policy;

    /** These persist across waits, so that a run of short ones still gets round to the chores. */
    private int turns;

    private long checkPeersAt = System.nanoTime();

    /** Whether anything has happened since the clock was last read. */
    private boolean busy;

    Progress(RankResources resources, Limits limits) {
        this.self = resources.rank;
        this.peers = resources.peers();
        this.selector = resources.selector;
        this.outbox = new Outbox(self, peers, completions, limits.sendTokens());
        this.inbox = new Inbox(peers, outbox, completions, limits.unexpectedBytes());
        this.barrier = new Barrier(self, peers, outbox);
        this.high = new FrameDispatcher(resources.high, peers, inbox, outbox, barrier);
        this.normal = new FrameDispatcher(resources.normal, peers, inbox, outbox, barrier);
        this.policy = new SpinPolicy(peers.length, Runtime.getRuntime().availableProcessors());
    }

    /** Does all that can be done without waiting, and returns how much that was. */
    public int poke() {
        return chores(System.nanoTime(), Integer.MAX_VALUE, true, () -> false);
    }

    /** Takes in signals and urgent messages, so that what starts next sees fresh credit and is passed by them. */
    void pollHighPriority() {
        high.poll(Integer.MAX_VALUE);
        if (outbox.hasBacklog()) {
            outbox.flush();
        }
    }

    public void drain() {
        high.drain();
        normal.drain();
    }

    /** Makes progress until the condition holds, or returns false when the time is up. */
    public boolean await(BooleanSupplier condition, long timeoutNanos) {
        if (condition.getAsBoolean()) {
            return true;
        }
        policy.onWait();
        return spin(condition) || awaitSlowly(condition, timeoutNanos);
    }

    /** Tells the other ranks that this one is closing, after the signals that it owes them. */
    void leave(long patienceNanos) {
        for (Peer peer : peers) {
            if (peer.rank != self) {
                outbox.reserveSignals(peer.rank);
                outbox.signal(peer.rank, Envelope.LEAVE, 0, 0);
            }
        }
        Backoff backoff = new Backoff().begin(patienceNanos);
        while (outbox.hasUnsentSignals() && backoff.retry()) {
            pollHighPriority();
            checkPeers(System.nanoTime(), true);
        }
    }

    /**
     * Takes one frame at a time and reads no clock. A message that no receive wants yet is best left in its slot, from
     * where the next receive can copy it directly.
     */
    private boolean spin(BooleanSupplier condition) {
        while (++turns % TURNS_PER_CLOCK != 0 && !completions.hasDue()) {
            int work = high.poll(1);
            if (work == 0) {
                work = normal.poll(1);
            }
            if (outbox.hasBacklog()) {
                work += outbox.flush();
            }
            if (work != 0) {
                if (condition.getAsBoolean()) {
                    return true;
                }
                busy = true;
            } else if (!policy.isSpinning()) {
                return false;
            } else {
                Thread.onSpinWait();
            }
        }
        return false;
    }

    private boolean awaitSlowly(BooleanSupplier condition, long timeoutNanos) {
        long start = System.nanoTime();
        long busyAt = start;
        for (long now = start; ; now = System.nanoTime()) {
            long waited = now - start;
            boolean last = waited >= timeoutNanos;
            busy |= chores(
                            now,
                            last ? Integer.MAX_VALUE : 1,
                            last || waited >= MILLISECOND || completions.outstanding() > 0,
                            condition)
                    != 0;
            if (condition.getAsBoolean()) {
                return true;
            }
            if (last) {
                return false;
            }
            if (Thread.currentThread().isInterrupted()) {
                throw new MailboxException("rank " + self + " was interrupted while waiting");
            }
            if (busy) {
                busy = false;
                busyAt = now;
            } else if (!policy.isSpinning() || now - busyAt >= SPIN_NANOS) {
                policy.onSleep();
                sleep(now - busyAt, timeoutNanos - waited);
                continue;
            }
            if (spin(condition)) {
                return true;
            }
        }
    }

    /** Probing allocates a little, so a short wait with nothing else outstanding goes without. */
    private int chores(long now, int normalLimit, boolean mayProbe, BooleanSupplier waitIsOver) {
        int work = high.poll(Integer.MAX_VALUE) + normal.poll(normalLimit);
        work += inbox.takeOffersAside() + outbox.flush() + checkPeers(now, mayProbe);
        return work + completions.runCallbacks(waitIsOver);
    }

    private int checkPeers(long now, boolean mayProbe) {
        boolean departure = high.takeDeparture() || normal.takeDeparture();
        if (departure || (mayProbe && now - checkPeersAt >= 0)) {
            checkPeersAt = now + Backoff.PATROL_NANOS;
            inbox.retryOffers();
            for (Peer peer : peers) {
                boolean suspect = peer.rank != self && peer.fate == null && (departure || !peer.heard);
                peer.heard = false;
                if (suspect && !peer.high.sender.hasReceiver()) {
                    peer.fate = Peer.Fate.DIED; // unless its LEAVE is still in the mailbox
                }
            }
            return markLostPeers();
        }
        return 0;
    }

    private int markLostPeers() {
        int count = 0;
        for (Peer peer : peers) {
            if (peer.fate != null && !peer.lost) {
                drain();
                inbox.onLost(peer);
                count++;
            }
        }
        return count;
    }

    /** No bell rings when a full slot has room again, so a rank with a backlog looks again soon. */
    private void sleep(long idleNanos, long leftNanos) {
        long nanos = outbox.hasBacklog() ? Math.min(leftNanos, idleNanos / 8) : leftNanos;
        if (nanos < MAX_NAP_NANOS) {
            LockSupport.parkNanos(Math.max(1, nanos));
            return;
        }
        long millis = Math.min(high.prepareSelect(selector), normal.prepareSelect(selector));
        try {
            selector.select(key -> {}, Math.min(millis, nanos / MILLISECOND));
        } catch (IOException e) {
            throw new MailboxException("rank " + self + " cannot sleep: " + Failures.describe(e), e);
        }
    }
}
