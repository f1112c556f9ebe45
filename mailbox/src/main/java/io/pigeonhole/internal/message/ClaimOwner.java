package io.pigeonhole.internal.message;

import io.pigeonhole.internal.liveness.CloseGuard;
import org.jspecify.annotations.Nullable;

/** What a claim, or the room for a copy, was taken from. A claim has ended by the time that either method is called. */
public interface ClaimOwner {
    /** Sends the first {@code length} bytes, at most those claimed, and returns what the user's commit returns. */
    long commit(int tag, int length, int claimedLength);

    /** Takes back a claim that was closed without a commit, or the room of a copy that failed. */
    void abort(int claimedLength);

    /** The guard that is held while the claim is open, if any. An Error in a commit or an abort abandons it. */
    default @Nullable CloseGuard heldGuard() {
        return null;
    }

    /** Words the limit and its option, for a claim whose size its user did not choose. Otherwise it is empty. */
    default String limit() {
        return "";
    }
}
