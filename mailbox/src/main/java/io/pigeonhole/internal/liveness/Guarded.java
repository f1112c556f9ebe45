package io.pigeonhole.internal.liveness;

/** What a {@link CloseGuard} releases, such as a sender's slot. Its {@code toString} names the holder. */
public interface Guarded {
    /** Ends the holder's sleep, from any thread. */
    default void wake() {}

    /** Gives up the locks. Called when no call is in progress and none can follow; again only after it threw an Error. */
    void release();

    /** As {@link #release}, after a call that was cut short, and so may have left what a death leaves. */
    default void releaseAbandoned() {
        release();
    }
}
