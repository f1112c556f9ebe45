package io.pigeonhole.internal.window;

import io.pigeonhole.internal.waiting.Watched;
import io.pigeonhole.layout.WindowState;
import org.jspecify.annotations.Nullable;

/** What one open window holds of a registration, and whether that still stands. */
public abstract sealed class Registration implements Watched permits OwnerRegistration, PeerRegistration {
    final WindowState state;
    public final long id;

    /** Why the registration has ended, where the state file does not show it. */
    volatile @Nullable String fault;

    Registration(WindowState state, long id) {
        this.state = state;
        this.id = id;
    }

    /** What is known without a system call. */
    public final boolean stands() {
        return fault == null && state.liveIdAcquire() == id;
    }

    /** Why it no longer stands, and the remedy. */
    public abstract String whyEnded();

    /** Releases one that never reached its caller. */
    public void undo() {
        release();
    }

    /** May be called more than once, and from any thread. */
    public abstract void release();
}
