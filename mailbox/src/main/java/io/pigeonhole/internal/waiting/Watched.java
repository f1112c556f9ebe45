package io.pigeonhole.internal.waiting;

/** What needs a look now and then, by a waiter or by the {@link Patrol}. Its {@code toString} names it in errors. */
public interface Watched {
    /** Looks once. To end a wait that has become pointless, as when the files are gone, it throws. */
    void patrol();
}
