package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import org.jspecify.annotations.Nullable;

/** A message that is waiting for its receive, for the rest of its bytes, or for both. */
public final class Arrival {
    public final Chain.Link<Arrival> byBoth = new Chain.Link<>(this);
    public final Chain.Link<Arrival> bySource = new Chain.Link<>(this);
    public final Chain.Link<Arrival> byTag = new Chain.Link<>(this);
    public final Chain.Link<Arrival> byNeither = new Chain.Link<>(this);
    public final Chain.Link<Arrival> inConnection = new Chain.Link<>(this);
    public final Chain.Link<Arrival> forRoom = new Chain.Link<>(this);

    public int source;
    public boolean high;
    public int tag;
    public int ticket;
    public int length;
    public Stage stage = Stage.WHOLE;

    /** How many bytes have come: into the receive if there is one, or else aside. */
    public int received;

    /** Why its receive will fail: the sender was lost, or the buffer shrank and parts were dropped. */
    public @Nullable MailboxException error;

    public byte[] aside = Bytes.NONE;

    public @Nullable Operation receive;

    public enum Stage {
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
