package io.pigeonhole.window;

import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.WindowState;

/** The owner's side of a registration: the two locks that keep rivals out and show peers that it lives. */
final class OwnerLease extends Lease {
    private final LockFile.Lock owner;
    private final LockFile.Lock alive;

    OwnerLease(WindowState state, long id, LockFile.Lock owner, LockFile.Lock alive) {
        super(state, id);
        this.owner = owner;
        this.alive = alive;
    }

    @Override
    void probe() {
        // an owner that can ask is alive
    }

    @Override
    String whyEnded() {
        return "was taken from this owner, which had lost its lock; never open, copy or delete a .window-locks file";
    }

    @Override
    void release() {
        try (owner;
                alive) {
            state.revoke(id);
        }
    }
}
