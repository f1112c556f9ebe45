package io.pigeonhole.internal.liveness;

/** What a {@link CloseGuard} releases, such as a sender's slot. Its {@code toString} names the holder. */
public interface Guarded {
    /** Ends the holder's sleep, from any thread. */
    default void wake() {}

    /** Gives up the locks. Called once, when no call is in progress and none can follow. */
    void release();
}
