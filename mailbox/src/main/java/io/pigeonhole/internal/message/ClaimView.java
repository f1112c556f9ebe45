package io.pigeonhole.internal.message;

import io.pigeonhole.Claim;
import io.pigeonhole.layout.Region;

/** Lends one range after another, all in one region, as one reused {@link Claim}. Only its making allocates. */
public final class ClaimView {
    private final Claim claim;

    public ClaimView(ClaimOwner owner, Region memory) {
        this.claim = RootAccess.INSTANCE.newClaim(owner, memory);
    }

    /** Lends a range, which the caller has checked. The tag only passes through to {@link ClaimOwner#commit}. */
    public Claim open(int tag, int start, int capacity) {
        return RootAccess.INSTANCE.open(claim, tag, start, capacity);
    }

    /** Whether the claim has been neither committed nor closed. */
    public boolean isOpen() {
        return RootAccess.INSTANCE.isOpen(claim);
    }

    /** Aborts the claim, if it is open. */
    public void close() {
        claim.close();
    }
}
