package io.pigeonhole.internal.group.progress;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Callbacks;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The engine of all of a rank's groups: it moves frames in and out, notices lost ranks, runs callbacks, and waits. */
public final class Progress {
    public static final long FOREVER = Long.MAX_VALUE;

    private static final int TURNS_PER_CLOCK = 256;
    private static final int BARRIERS_PER_CHORES = 64;

    final Contexts contexts;

    private final Callbacks callbacks;
    private final RankResources resources;
    private final FrameDispatcher high;
    private final FrameDispatcher normal;
    private final Selector selector;
    private final SpinPolicy policy;

    /** These persist across waits, so that a run of short ones still gets round to the chores. */
    private int turns;

    private int barriers;

    private long checkPeersAt = System.nanoTime();

    /** Whether anything has happened since the clock was last read. */
    private boolean busy;

    private @Nullable Background background;

    /** The group whose call is waiting, or null if it is the background thread that waits. */
    private @Nullable Context waiter;

    Progress(RankResources resources, Limits limits) {
        this.resources = resources;
        this.selector = resources.selector;
        this.contexts = new Contexts(resources, limits);
        this.callbacks = contexts.callbacks;
        this.high = new FrameDispatcher(resources.high, contexts);
        this.normal = new FrameDispatcher(resources.normal, contexts);
        this.policy = new SpinPolicy(resources.size, Runtime.getRuntime().availableProcessors());
    }

    void startBackground() {
        background = new Background(this, selector, resources.rank);
        background.start();
    }

    /**
     * Keeps the background thread, if there is one, away until {@link #exit}. These two surround every use of a peer,
     * an operation, an inbox or an outbox. They may nest.
     */
    public void enter() {
        if (background != null) {
            background.enter();
        }
    }

    public void exit() {
        if (background != null) {
            background.exit();
        }
    }

    /** Does all that can be done without waiting, and returns how much that was. */
    public int poke() {
        enter();
        try {
            return chores(System.nanoTime(), Integer.MAX_VALUE, true) + callbacks.run(() -> false);
        } finally {
            exit();
        }
    }

    /** Takes in signals and urgent messages, so that what starts next sees fresh credit and is passed by them. */
    void pollHighPriority() {
        high.poll(Integer.MAX_VALUE);
        contexts.flush();
    }

    public void drain() {
        enter();
        try {
            high.drain();
            normal.drain();
        } finally {
            exit();
        }
    }

    /** Whether a barrier may watch its words for a moment before it waits here. */
    boolean isWorthLooking() {
        return background != null || (policy.isSpinning() && !callbacks.hasDue());
    }

    /** Keeps messages moving through a run of barriers that never have to wait. */
    void onBarrier() {
        if (background == null && (++barriers % BARRIERS_PER_CHORES == 0 || contexts.hasBacklog())) {
            chores(System.nanoTime(), Integer.MAX_VALUE, false);
        }
    }

    /** Makes progress until the condition holds, or returns false when the time is up. */
    boolean await(@Nullable Context context, BooleanSupplier condition, long timeoutNanos) {
        if (condition.getAsBoolean()) {
            return true;
        }
        waiter = context;
        policy.onWait();
        return spin(condition) || awaitSlowly(condition, timeoutNanos);
    }

    /** Makes progress, without running callbacks, until the owner wants the engine back. */
    void runInBackground(BooleanSupplier wanted) {
        chores(System.nanoTime(), Integer.MAX_VALUE, true);
        await(null, wanted, FOREVER);
    }

    /** Says goodbye in the joined group, which ends the split ones too. So what is owed in those goes first. */
    void leave(long patienceNanos) {
        if (background != null) {
            background.stop();
        }
        Backoff backoff = new Backoff().begin(patienceNanos);
        flushSignals(backoff, false);
        contexts.joined.sayGoodbye();
        flushSignals(backoff, true);
    }

    private void flushSignals(Backoff backoff, boolean countingJoined) {
        while (contexts.hasUnsentSignals(countingJoined) && backoff.retry()) {
            pollHighPriority();
            checkPeers(System.nanoTime(), true);
        }
    }

    /**
     * Takes one frame at a time and reads no clock. A message that no receive wants yet is best left in its slot, from
     * where the next receive can copy it directly.
     */
    private boolean spin(BooleanSupplier condition) {
        boolean needsNoFrame = condition instanceof Barrier || waiter == null;
        while (++turns % TURNS_PER_CLOCK != 0 && !(callbacks.hasDue() && waiter != null)) {
            int work = high.poll(1);
            if (work == 0) {
                work = normal.poll(1);
            }
            work += contexts.flush();
            if ((work != 0 || needsNoFrame) && condition.getAsBoolean()) {
                return true;
            } else if (work != 0) {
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
            boolean mayProbe = last || waited >= Backoff.MILLISECOND || contexts.hasOutstanding();
            busy |= chores(now, last ? Integer.MAX_VALUE : 1, mayProbe) != 0;
            busy |= runCallbacks(condition) != 0;
            if (condition.getAsBoolean()) {
                return true;
            }
            if (last) {
                return false;
            }
            Backoff.checkInterrupt(resources);
            if (busy) {
                busy = false;
                busyAt = now;
            } else if (!policy.isSpinning() || now - busyAt >= Sleeper.DEFAULT_SPIN_NANOS) {
                if (condition instanceof Barrier barrier) {
                    barrier.announceSleep();
                    if (barrier.getAsBoolean()) {
                        return true;
                    }
                }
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
    private int chores(long now, int normalLimit, boolean mayProbe) {
        int work = high.poll(Integer.MAX_VALUE) + normal.poll(normalLimit);
        return work + contexts.takeOffersAside() + contexts.flush() + checkPeers(now, mayProbe);
    }

    private int runCallbacks(BooleanSupplier waitIsOver) {
        Context context = waiter;
        if (context == null) {
            return 0;
        }
        int count = callbacks.run(waitIsOver);
        if (context.closed && !waitIsOver.getAsBoolean()) {
            throw new IllegalStateException(
                    "a callback closed the group on which rank " + resources.rank + " was waiting");
        }
        return count;
    }

    private int checkPeers(long now, boolean mayProbe) {
        boolean departure = high.takeDeparture() || normal.takeDeparture();
        if (departure || (mayProbe && now - checkPeersAt >= 0)) {
            checkPeersAt = now + Backoff.PATROL_NANOS;
            for (Peer peer : contexts.joined.peers) {
                boolean suspect = peer.rank != resources.rank && peer.fate == null && (departure || !peer.heard);
                peer.heard = false;
                if (suspect && !peer.high.sender.hasReceiver()) {
                    peer.fate = Peer.Fate.DIED; // unless its LEAVE is still in the mailbox
                }
            }
            int count = 0;
            for (Context context : contexts.all) {
                context.inbox.retryOffers();
                count += markLostPeers(context);
            }
            contexts.forgetClosed();
            return count;
        }
        return 0;
    }

    /** A rank that is lost to the joined group is lost to every other, in the same way. */
    private int markLostPeers(Context context) {
        int count = 0;
        for (Peer peer : context.peers) {
            if (peer.fate == null && peer.joined.lost) {
                peer.fate = peer.joined.fate;
            }
            if (peer.fate != null && !peer.lost) {
                drain();
                context.inbox.onLost(peer);
                count++;
            }
        }
        return count;
    }

    /** No bell rings when a full slot has room again, so a rank with a backlog looks again soon. */
    private void sleep(long idleNanos, long leftNanos) {
        long nanos = contexts.hasBacklog() ? Math.min(leftNanos, Backoff.napNanos(idleNanos)) : leftNanos;
        if (nanos < Backoff.MILLISECOND) {
            LockSupport.parkNanos(Math.max(1, nanos));
            return;
        }
        long millis = Math.min(high.prepareSelect(selector), normal.prepareSelect(selector));
        try {
            selector.select(key -> {}, Math.min(millis, nanos / Backoff.MILLISECOND));
        } catch (IOException e) {
            throw new MailboxException("rank " + resources.rank + " cannot sleep: " + Failures.describe(e), e);
        }
    }
}
