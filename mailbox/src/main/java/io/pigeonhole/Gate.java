package io.pigeonhole;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets any thread close a sender or receiver, and vacates its seat only when no call is in progress.
 *
 * <p>The user stores {@code busy} and loads {@code closed}; the closer does the reverse. That needs a fence on both
 * sides, and the closer pays for both: taking a thread's stack trace stops it at a safepoint, which drains its stores.
 * So the user pays only for a fence when the gate passes to another thread.
 */
final class Gate {
    private static final long CLOSE_PATIENCE_NANOS = 1_000_000_000;
    private static final VarHandle BUSY;

    static {
        try {
            BUSY = MethodHandles.lookup().findVarHandle(Gate.class, "busy", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final Seat seat;
    private final String whenBusy;
    private volatile @Nullable Thread user;
    private volatile boolean closed;
    private boolean busy;
    private boolean vacated;

    /** Takes the words that explain an {@link #enter} during another call. */
    Gate(Seat seat, String whenBusy) {
        this.seat = seat;
        this.whenBusy = whenBusy;
    }

    void enter() {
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
    void adopt() {
        Thread current = Thread.currentThread();
        if (user != current) {
            user = current;
        }
    }

    void exit() {
        BUSY.setRelease(this, false);
        if (closed) {
            vacate();
        }
    }

    /** Whether the calling thread is between {@link #enter} and {@link #exit}. */
    boolean isInside() {
        return busy && user == Thread.currentThread();
    }

    boolean isClosed() {
        return closed;
    }

    void checkOpen() {
        if (closed) {
            throw refusal();
        }
    }

    /** Waits a moment for another thread's call. One that takes longer vacates the seat as it ends. */
    void close() {
        closed = true;
        Thread other = user;
        if (other != null && other != Thread.currentThread() && !isVacated()) {
            StackTraceElement[] unused = other.getStackTrace();
            seat.wake();
            long start = System.nanoTime();
            while (isBusy() && System.nanoTime() - start < CLOSE_PATIENCE_NANOS) {
                LockSupport.parkNanos(50_000);
            }
        }
        if (!isBusy()) {
            vacate();
        }
    }

    private boolean isBusy() {
        return (boolean) BUSY.getVolatile(this);
    }

    private synchronized boolean isVacated() {
        return vacated;
    }

    private synchronized void vacate() {
        if (!vacated) {
            vacated = true;
            seat.vacate();
        }
    }

    private IllegalStateException refusal() {
        return new IllegalStateException(seat + (closed ? " is closed" : whenBusy));
    }
}
