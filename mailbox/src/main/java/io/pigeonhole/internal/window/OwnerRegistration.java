package io.pigeonhole.internal.window;

import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.layout.WindowState;

/** The owner's side of a registration: the lock that keeps rivals out and shows peers that it lives. */
final class OwnerRegistration extends Registration {
    private final OwnerLock owner;

    OwnerRegistration(WindowState state, long id, OwnerLock owner) {
        super(state, id);
        this.owner = owner;
    }

    @Override
    public String whyEnded() {
        return "was taken from this owner, which had lost its lock; never open, copy or delete a .window-locks file";
    }

    @Override
    public void release() {
        try (owner) {
            state.revoke(id);
        }
    }
}
