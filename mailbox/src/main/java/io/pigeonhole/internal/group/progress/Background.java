package io.pigeonhole.internal.group.progress;

import io.pigeonhole.internal.waiting.Backoff;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * A thread that runs the engine between its owner's calls. It waits as the owner would, holding the lock even while it
 * sleeps, and what it waits for is that the owner wants the engine back. Then it stays away for a moment, so that an
 * owner which makes many calls seldom meets it.
 */
final class Background implements Runnable, BooleanSupplier {
    private static final long ABSENCE_NANOS = Backoff.MILLISECOND;

    private final Progress progress;
    private final Selector selector;
    private final ReentrantLock lock = new ReentrantLock();
    private final Thread thread;
    private volatile boolean wanted;
    private volatile boolean stopped;

    Background(Progress progress, Selector selector, int rank) {
        this.progress = progress;
        this.selector = selector;
        this.thread = new Thread(null, this, "pigeonhole-progress-" + rank, 0, false);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void enter() {
        if (!lock.tryLock()) {
            wanted = true;
            try {
                selector.wakeup();
                LockSupport.unpark(thread);
                lock.lock();
            } finally {
                wanted = false;
            }
        }
    }

    void exit() {
        lock.unlock();
    }

    /** The owner has entered, so the thread never touches the engine again. */
    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    @Override
    public boolean getAsBoolean() {
        return wanted;
    }

    @Override
    public void run() {
        while (!stopped) {
            long absence = ABSENCE_NANOS;
            try {
                serve();
            } catch (RuntimeException | OutOfMemoryError e) {
                absence = Backoff.PATROL_NANOS; // the step left no trace, so the owner meets any fault that lasts
            }
            for (long end = System.nanoTime() + absence; !stopped && end - System.nanoTime() > 0; ) {
                Thread.interrupted(); // or parking would spin
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
    }

    private void serve() {
        lock.lock();
        try {
            if (!stopped) {
                progress.runInBackground(this);
            }
        } finally {
            lock.unlock();
        }
    }
}
