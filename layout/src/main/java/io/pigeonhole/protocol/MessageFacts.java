package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;

/**
 * What is known of the message in hand, besides its payload. A {@link SlotReader} is one, and keeps these fields for
 * its own work, so a mailbox pays nothing to show them. Any other reader calls {@link #describe}.
 */
public sealed class MessageFacts permits Swept {
    int slot;
    long trailer;
    long end;

    /** A handler has seen the messages that end here or before. */
    long delivered;

    public final void describe(int slot, int tag, long position, boolean repeat) {
        this.slot = slot;
        this.trailer = Frame.message(tag, 0);
        this.end = position;
        this.delivered = repeat ? position : Long.MIN_VALUE;
    }

    public final int slot() {
        return slot;
    }

    public final int tag() {
        return Frame.tag(trailer);
    }

    public final long messagePosition() {
        return end;
    }

    /** Whether an earlier reader, or a handler that threw, has seen the message. */
    public final boolean isRepeat() {
        return end <= delivered;
    }
}
