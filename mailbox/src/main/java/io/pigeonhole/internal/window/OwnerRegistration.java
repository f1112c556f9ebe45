package io.pigeonhole.internal.window;

import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The owner's side of a registration: the lock that keeps rivals out and shows peers that it lives. */
final class OwnerRegistration extends Registration {
    private final Ownership ownership;
    private final OwnerLock owner;

    OwnerRegistration(WindowState state, long id, Ownership ownership, OwnerLock owner) {
        super(state, id);
        this.ownership = ownership;
        this.owner = owner;
    }

    /** No thread watches for an owner: it looks when asked whether it is live, and otherwise learns from a peer. */
    @Override
    public void patrol() {
        try {
            if (fault == null && !ownership.isInPlace()) {
                fault = "was deleted, renamed or replaced while in use; close it, and register it where it is now";
                state.revoke(id);
            }
        } catch (IOException unreachable) {
            // that proves nothing, and the lock still holds
        }
    }

    @Override
    public String whyEnded() {
        patrol(); // a peer that found the directory gone has only revoked the id
        String found = fault;
        return found != null
                ? found
                : "was taken from this owner, which had lost its lock; never open, copy or delete a .window-locks file";
    }

    @Override
    public void undo() {
        state.revoke(id);
        try {
            ownership.giveUp();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void release() {
        try (owner) {
            state.revoke(id);
        }
    }
}
