package io.pigeonhole.internal.liveness;

import io.pigeonhole.internal.waiting.Backoff;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Lets any thread close a sender or receiver, and releases what it holds only when no call is in progress.
 *
 * <p>The user stores {@code busy} and loads {@code closed}; the closer does the reverse. That needs a fence on both
 * sides, and the closer pays for both: taking a thread's stack trace stops it at a safepoint, which drains its stores.
 * So the user pays only for a fence when the guard passes to another thread.
 */
public final class CloseGuard {
    private static final long CLOSE_PATIENCE_NANOS = 1_000_000_000;
    private static final VarHandle BUSY;

    static {
        try {
            BUSY = MethodHandles.lookup().findVarHandle(CloseGuard.class, "busy", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final Guarded guarded;
    private final String whenBusy;
    private volatile @Nullable Thread user;
    private volatile boolean closed;
    private boolean busy;
    private volatile boolean released;

    /** Takes the words that explain an {@link #enter} during another call. */
    public CloseGuard(Guarded guarded, String whenBusy) {
        this.guarded = guarded;
        this.whenBusy = whenBusy;
    }

    public void enter() {
        if (busy) {
            throw refusal();
        }
        adopt();
        BUSY.setOpaque(this, true);
        if (closed) {
            exit();
            throw refusal();
        }
    }

    /** Records the calling thread as the one that a closer must stop. */
    public void adopt() {
        Thread current = Thread.currentThread();
        if (user != current) {
            user = current;
        }
    }

    public void exit() {
        BUSY.setRelease(this, false);
        if (closed) {
            release();
        }
    }

    /** Whether the calling thread is between {@link #enter} and {@link #exit}. */
    public boolean isInside() {
        return busy && user == Thread.currentThread();
    }

    public boolean isClosed() {
        return closed;
    }

    public void checkOpen() {
        if (closed) {
            throw refusal();
        }
    }

    /** Waits a moment for another thread's call. One that takes longer does the release as it ends. */
    public void close() {
        closed = true;
        Thread other = user;
        if (other != null && other != Thread.currentThread() && !released) {
            StackTraceElement[] unused = other.getStackTrace();
            guarded.wake();
            Backoff backoff = new Backoff().begin(CLOSE_PATIENCE_NANOS);
            while (isBusy() && backoff.retry()) {
                // the call in progress is ending
            }
        }
        if (!isBusy()) {
            release();
        }
    }

    private boolean isBusy() {
        return (boolean) BUSY.getVolatile(this);
    }

    private synchronized void release() {
        if (!released) {
            released = true;
            guarded.release();
        }
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(guarded + (closed ? " is closed" : whenBusy));
    }
}
