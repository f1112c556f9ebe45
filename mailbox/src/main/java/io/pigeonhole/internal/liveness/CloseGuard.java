package io.pigeonhole.internal.liveness;

import io.pigeonhole.internal.waiting.Backoff;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets any thread close a sender or receiver, and releases what it holds only when no call is in progress.
 *
 * <p>The user stores {@code busy} and loads {@code closed}; the closer does the reverse. That needs a fence on both
 * sides, and the closer pays for both: taking a thread's stack trace stops it at a safepoint, which drains its stores.
 * So the user pays only for a fence when the guard passes to another thread.
 *
 * <p>A {@code StackOverflowError} can strike any call, that of {@link #exit} too. So the two fields that its handlers
 * store are public: {@link #busy} and {@link #abandoned}.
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
    private volatile boolean released;

    /** Whether a call is in progress. A user whose state is sound, and whose {@link #exit} overflowed, clears it. */
    public boolean busy;

    /** Set if an Error has cut short a call that stays {@link #busy}. All calls are refused, and a close releases. */
    public volatile boolean abandoned;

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
        try {
            BUSY.setOpaque(this, true);
            if (closed) {
                exit();
                throw refusal();
            }
        } catch (Error e) {
            busy = false;
            throw e;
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

    public boolean isReleased() {
        return released;
    }

    /** Waits a moment for another thread's call. One that takes longer does the release as it ends. */
    public void close() {
        closeAll(List.of(this));
    }

    /** Closes them all, whatever fails, and waits for their calls together. The first error suppresses the others. */
    public static void closeAll(List<CloseGuard> guards) {
        for (int i = 0; i < guards.size(); i++) {
            guards.get(i).closed = true;
        }
        Backoff patience = new Backoff().begin(CLOSE_PATIENCE_NANOS);
        Throwable first = null;
        for (int pass = 0; pass < 2; pass++) {
            for (int i = 0; i < guards.size(); i++) {
                try {
                    guards.get(i).finishClosing(pass == 0 ? null : patience);
                } catch (RuntimeException | Error e) {
                    if (first == null) {
                        first = e;
                    } else if (first != e) {
                        first.addSuppressed(e);
                    }
                }
            }
        }
        if (first instanceof Error error) {
            throw error;
        } else if (first != null) {
            throw (RuntimeException) first;
        }
    }

    /** Without patience it only wakes a call in progress, so that all such calls end side by side. */
    private void finishClosing(@Nullable Backoff patience) {
        Thread other = user;
        if (other != null && other != Thread.currentThread() && !released) {
            StackTraceElement[] unused = other.getStackTrace();
            guarded.wake();
            while (patience != null && isInCall() && patience.retry()) {
                // the call in progress is ending
            }
        }
        if (!isInCall()) {
            release();
        }
    }

    private boolean isInCall() {
        return (boolean) BUSY.getVolatile(this) && !abandoned;
    }

    private synchronized void release() {
        if (!released) {
            released = true;
            try {
                if (abandoned) {
                    guarded.releaseAbandoned();
                } else {
                    guarded.release();
                }
            } catch (Error e) {
                released = false; // for the next close
                throw e;
            }
        }
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(guarded
                + (closed
                        ? " is closed"
                        : abandoned ? " was cut short by an Error; close it and take another" : whenBusy));
    }
}
