package io.pigeonhole.window;

import io.pigeonhole.layout.WindowState;
import org.jspecify.annotations.Nullable;

/** What one open window holds of a registration, and whether that still stands. */
abstract sealed class Lease permits OwnerLease, PeerLease {
    final WindowState state;
    final long id;

    /** Why the registration has ended, where the state file does not show it. */
    volatile @Nullable String fault;

    Lease(WindowState state, long id) {
        this.state = state;
        this.id = id;
    }

    /** What is known without a system call. */
    final boolean stands() {
        return fault == null && state.liveIdAcquire() == id;
    }

    /** Looks for the faults that only a system call can find. */
    abstract void probe();

    /** Why it no longer stands, and the remedy. */
    abstract String whyEnded();

    /** May be called more than once, and from any thread. */
    abstract void release();
}
