package io.pigeonhole.internal.waiting.bell;

import static io.pigeonhole.internal.waiting.Backoff.MILLISECOND;

import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.Watched;
import java.io.IOException;
import java.net.BindException;
import java.nio.channels.Selector;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/**
 * The one sleep loop: it spins, announces the sleep, sleeps on a bell, and keeps the backstop's and the patrol's times.
 * It belongs to one thread at a time, apart from {@link #wakeup}.
 *
 * <p>On a system without bells, and while the process is too short of descriptors or space for one, it naps and polls.
 *
 * @param <H> what a poll takes, such as a handler
 */
public final class Sleeper<H> implements AutoCloseable {
    /** A shape's side of the loop. */
    public interface Source<H> {
        /** What {@link #poll} returns to end the wait with nothing handled, as after a deferral. */
        int GIVE_UP = -1;

        /**
         * Handles what is there, without waiting, and returns how much that was, or {@link #GIVE_UP}. It follows every
         * wake-up, so it is also the place to throw after a close.
         */
        int poll(H handler);

        /** Asks peers to fence. Returns whether they had not been asked, so that the next sleep must be short. */
        boolean announceSleep();

        /** Asks peers to ring, fences and looks once more. Returns false if there is something to poll for. */
        boolean trySleep();

        /** The backstop: makes the next poll find whatever no ring announced. It is called ten times a second. */
        void lookAtAll();

        /** Binds the bell. This waits until the first sleep, as sockets are a third of a cold start. */
        Bell bindBell() throws IOException;
    }

    public static final long DEFAULT_SPIN_NANOS = 50_000;

    private static final long FILE_CHECK_NANOS = 500 * MILLISECOND;
    private static final long NAP_NANOS = 5 * MILLISECOND;
    private static final long SHORT_NAP_NANOS = MILLISECOND;
    private static final int POLLS_PER_CLOCK = 16;

    private final Source<H> source;
    private final Watched files;
    private final long spinNanos;
    private final @Nullable IdleStrategy idleStrategy;
    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Bell bell;

    /** These deadlines persist across calls, so that neither short timeouts nor other peers' traffic put them off. */
    private long backstopAt = System.nanoTime() + Backoff.PATROL_NANOS;

    private long fileCheckAt = backstopAt;

    /** Patrols the files twice a second, and names them in errors. An idle strategy replaces the sleep on the bell. */
    public Sleeper(Source<H> source, Watched files, long spinNanos, @Nullable IdleStrategy idleStrategy) {
        this.source = source;
        this.files = files;
        this.spinNanos = spinNanos;
        this.idleStrategy = idleStrategy;
    }

    /** Polls until something is handled, and returns how much; or 0 after a give-up, a wake-up or the timeout. */
    public int await(H handler, Duration timeout) {
        int handled = source.poll(handler);
        return handled > 0 ? handled : await(handler, handled, Backoff.nanos(timeout));
    }

    private int await(H handler, int handled, long timeoutNanos) {
        long start = System.nanoTime();
        if (idleStrategy != null) {
            idleStrategy.reset();
        }
        for (long now = start; ; now = System.nanoTime()) {
            long waited = now - start;
            boolean last = waited >= timeoutNanos || (woken.get() && woken.getAndSet(false));
            patrol(now, last || handled != 0 || waited >= Math.min(spinNanos, MILLISECOND));
            if (!last) {
                Backoff.checkInterrupt(files);
            }
            if (handled != 0) {
                return 0;
            }
            for (int polls = last ? 1 : idle(now, waited, timeoutNanos - waited); polls > 0 && handled == 0; polls--) {
                handled = source.poll(handler);
                if (handled > 0 || last) {
                    return Math.max(0, handled);
                }
                Thread.onSpinWait();
            }
        }
    }

    /** Gets ready to sleep in a caller's selector, and returns for how many milliseconds at most. */
    public long prepareSelect(Selector selector, Object keyAttachment) {
        long now = System.nanoTime();
        patrol(now, true);
        if (!Host.platform().hasBells()) {
            return toMillis(SHORT_NAP_NANOS);
        }
        try {
            bell().drainFor(selector, keyAttachment);
        } catch (IOException e) {
            dropBell(e);
            return toMillis(NAP_NANOS);
        }
        announceSleep(now);
        if (!source.trySleep() || woken.getAndSet(false)) {
            selector.wakeup();
        }
        return toMillis(backstopAt - now);
    }

    /** Ends the wait in progress, or else the next, from any thread. A closer calls it too. */
    public void wakeup() {
        woken.set(true);
        Bell bound = bell;
        if (bound != null) {
            bound.wakeup();
        }
    }

    @Override
    public void close() {
        try {
            if (bell != null) {
                bell.close();
            }
        } catch (IOException e) {
            throw Failures.cannot("close the bell of", files, e);
        }
    }

    /** Idles once, and returns how many polls should follow. */
    private int idle(long now, long waited, long left) {
        if (idleStrategy != null) {
            idleStrategy.idle();
        } else if (waited >= spinNanos) {
            if (Host.platform().hasBells()) {
                sleep(now, left);
            } else {
                LockSupport.parkNanos(Math.min(left, waited < Backoff.PATROL_NANOS ? SHORT_NAP_NANOS : NAP_NANOS));
            }
        } else {
            if (waited >= spinNanos / 2) {
                announceSleep(now); // early, so that the rest of the spin finds any unfenced send
            }
            return POLLS_PER_CLOCK;
        }
        return 1;
    }

    private void sleep(long now, long left) {
        try {
            Bell bound = bell();
            bound.drain();
            announceSleep(now);
            if (!woken.get() && source.trySleep()) { // a wake-up before the binding reached no bell
                bound.await(toMillis(Math.min(left, backstopAt - now)));
            }
        } catch (IOException e) {
            dropBell(e);
            LockSupport.parkNanos(Math.min(left, NAP_NANOS));
        }
    }

    /** A bell that cannot accept would end every sleep at once. The next sleep binds another. */
    private void dropBell(IOException e) {
        if (e instanceof BindException || e instanceof FileSystemException) { // no shortage: the path is at fault
            throw Failures.cannot("bind the bell of", files, e);
        }
        close();
        bell = null;
    }

    private Bell bell() throws IOException {
        if (bell == null) {
            bell = source.bindBell();
        }
        return bell;
    }

    /** A peer that has not yet seen the announcement did not fence, so the first sleep after it is a short one. */
    private void announceSleep(long now) {
        if (source.announceSleep()) {
            backstopAt = now + MILLISECOND;
        }
    }

    private void patrol(long now, boolean idle) {
        if (now - backstopAt >= 0) {
            backstopAt = now + Backoff.PATROL_NANOS;
            source.lookAtAll();
        }
        if (idle && now - fileCheckAt >= 0) {
            files.patrol();
            fileCheckAt = now + FILE_CHECK_NANOS;
        }
    }

    private static long toMillis(long nanos) {
        return Math.max(1, (nanos + MILLISECOND - 1) / MILLISECOND);
    }
}
