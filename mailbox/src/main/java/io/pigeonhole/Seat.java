package io.pigeonhole;

/** The place that a sender or the receiver holds in a mailbox. Its {@code toString} names the holder. */
interface Seat {
    /** Ends the holder's sleep, from any thread. */
    default void wake() {}

    /** Gives up the locks. Called once, when no call is in progress and none can follow. */
    void vacate();
}
