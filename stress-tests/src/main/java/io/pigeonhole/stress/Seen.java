package io.pigeonhole.stress;

/** What a receiver found. */
enum Seen {
    NOTHING,
    FIRST,
    SECOND,
    /** A message whose payload is not the one that was sent with its tag. */
    TORN,
    /** A word that took the slot out of service. */
    FAULT
}
