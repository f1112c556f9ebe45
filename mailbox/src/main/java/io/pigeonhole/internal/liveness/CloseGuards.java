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
            if (guards.get(i).isClosed()) {
                guards.remove(i);
            }
        }
        guards.add(guard);
    }

    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        try (locks) {
            for (CloseGuard guard : guards) {
                guard.close();
            }
        }
    }
}
