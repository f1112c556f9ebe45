package io.pigeonhole.internal.waiting;

import io.pigeonhole.MailboxException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Paces a wait that no bell ends: for room, for completion or for a lock. It spins briefly, and then naps for an eighth
 * of the time waited so far, so that a short wait ends promptly and a long one costs next to nothing. It belongs
 * to one thread at a time, and may be begun again, so a wait need not allocate.
 */
public final class Backoff {
    public static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    /** In nanoseconds. */
    public static final long MILLISECOND = 1_000_000;

    /** How often a waiter looks around: at the files, at quiet slots, at its peers' locks. */
    public static final long PATROL_NANOS = 100_000_000;

    private static final long SPIN_NANOS = 20_000;
    private static final long MIN_RETRY_NANOS = 50_000;
    private static final long RETRY_TIMEOUT_NANOS = 2_000_000_000;
    private static final long MAX_NAP_NANOS = 10_000_000;

    private long start;
    private long timeout;
    private long lastPause;
    private long patrolAt = System.nanoTime();

    public static long nanos(Duration duration) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
    }

    public static void checkInterrupt(Object subject) {
        if (Thread.currentThread().isInterrupted()) {
            throw new MailboxException("interrupted while waiting on " + subject);
        }
    }

    public Backoff begin(Duration duration) {
        return begin(nanos(duration));
    }

    public Backoff begin(long timeoutNanos) {
        start = System.nanoTime();
        lastPause = start;
        timeout = timeoutNanos;
        return this;
    }

    /** Begins a wait for another process to finish a step, such as creating or deleting files. */
    public static Backoff forRace() {
        return new Backoff().begin(RETRY_TIMEOUT_NANOS);
    }

    /**
     * Naps before another attempt, or returns false if the time is up. An interrupt does not end the attempts, and time
     * for which this process was stopped does not count.
     */
    public boolean retry() {
        long now = System.nanoTime();
        start += Math.max(0, now - lastPause - PATROL_NANOS);
        lastPause = now;
        long waited = now - start;
        if (waited >= timeout) {
            return false;
        }
        nap(waited, timeout, MIN_RETRY_NANOS);
        return true;
    }

    /** Pauses, or returns false if the time is up. Throws on an interrupt, or if the patrol does. */
    public boolean pauseOn(Watched watched) {
        long now = System.nanoTime();
        long waited = now - start;
        if (waited >= Math.min(timeout, SPIN_NANOS) && now - patrolAt >= 0) {
            watched.patrol();
            patrolAt = now + PATROL_NANOS;
        }
        return pause(waited, timeout, watched);
    }

    /** As {@link #pauseOn}, for a wait that any thread may make, on something that needs no patrol. */
    public static boolean pause(long waited, long timeout, Object subject) {
        if (waited >= timeout) {
            return false;
        }
        checkInterrupt(subject);
        if (waited < SPIN_NANOS) {
            Thread.onSpinWait();
        } else {
            nap(waited, timeout, 0);
        }
        return true;
    }

    /** How long to nap after waiting so long, for a waiter that naps in its own way, as in a selector. */
    public static long napNanos(long waited) {
        return Math.min(waited / 8, MAX_NAP_NANOS);
    }

    private static void nap(long waited, long timeout, long atLeast) {
        LockSupport.parkNanos(Math.min(Math.max(atLeast, napNanos(waited)), timeout - waited));
    }

    @Override
    public String toString() {
        return TimeUnit.NANOSECONDS.toMillis(timeout) + " ms";
    }
}
