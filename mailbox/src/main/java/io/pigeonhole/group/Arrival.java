package io.pigeonhole.group;

import org.jspecify.annotations.Nullable;

/** A message that is waiting for its receive, for the rest of its bytes, or for both. */
final class Arrival {
    static final byte[] NO_BYTES = {};

    final Chain.Link<Arrival> byBoth = new Chain.Link<>(this);
    final Chain.Link<Arrival> bySource = new Chain.Link<>(this);
    final Chain.Link<Arrival> byTag = new Chain.Link<>(this);
    final Chain.Link<Arrival> byNeither = new Chain.Link<>(this);
    final Chain.Link<Arrival> inLane = new Chain.Link<>(this);
    final Chain.Link<Arrival> forRoom = new Chain.Link<>(this);

    int source;
    boolean high;
    int tag;
    int ticket;
    int length;
    Stage stage = Stage.WHOLE;

    /** How many bytes have come: into the receive if there is one, or else aside. */
    int received;

    /** Whether its receive's buffer shrank, so that some of the parts were dropped. */
    boolean spoiled;

    byte[] aside = NO_BYTES;

    @Nullable
    Operation receive;

    enum Stage {
        /** It came in one frame, on credit. */
        WHOLE,
        /** Its bytes are still with its sender. */
        OFFERED,
        /** Its parts have been asked for. */
        ACCEPTED,
        /** Its sender was lost first. It keeps its place, so that no later message passes it unnoticed. */
        LOST
    }
}
