package io.pigeonhole.internal.liveness;

import java.util.ArrayList;
import java.util.List;

/**
 * The guards of all that came from one open directory, which close with it. Hold this object's monitor from
 * {@link #checkOpen} to {@link #add}, so that none is missed.
 */
public final class CloseGuards {
    private final String name;
    private final LockFile locks;
    private final List<CloseGuard> guards = new ArrayList<>();
    private boolean closed;
    private boolean locksClosed;

    /** Takes the directory's name for errors, and its locks, which close last. */
    public CloseGuards(String name, LockFile locks) {
        this.name = name;
        this.locks = locks;
    }

    public void checkOpen() {
        if (closed) {
            throw new IllegalStateException(name + " is closed");
        }
    }

    public void add(CloseGuard guard) {
        for (int i = guards.size() - 1; i >= 0; i--) {
            if (guards.get(i).isReleased()) {
                guards.remove(i);
            }
        }
        guards.add(guard);
    }

    /** Closes all that it can. After an {@code Error} it may be called again. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        try {
            CloseGuard.closeAll(guards);
        } finally {
            closeLocks();
        }
    }

    private synchronized void closeLocks() {
        if (!locksClosed) {
            locksClosed = true; // first, as a second close would drop another object's reference
            locks.close();
        }
    }
}
