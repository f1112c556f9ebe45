package io.pigeonhole.group;

import io.pigeonhole.MailboxException;

/** A receive matched a message that is longer than its buffer. The message is kept for the next receive. */
public final class BufferTooSmallException extends MailboxException {
    private static final long serialVersionUID = 1;

    private final int length;

    BufferTooSmallException(int source, int tag, int length, int capacity) {
        super("the message from rank " + source + " with tag " + tag + " has " + length
                + " bytes, but the buffer holds " + capacity + "; it is kept, so receive it into a larger buffer");
        this.length = length;
    }

    /** The length of the message in bytes. */
    public int length() {
        return length;
    }
}
