package io.pigeonhole.group;

import io.pigeonhole.MailboxException;

/** A receive matched a message that is longer than its buffer. The message is kept for the next receive. */
public final class BufferTooSmallException extends MailboxException {
    private static final long serialVersionUID = 1;

    private final int length;

    /**
     * Creates the error.
     *
     * @param source the rank that sent the message
     * @param tag the message's tag
     * @param length the message's length in bytes
     * @param capacity how many bytes the receive could take
     */
    public BufferTooSmallException(int source, int tag, int length, int capacity) {
        super("the message from rank " + source + " with tag " + tag + " has " + length
                + " bytes, but the buffer holds " + capacity + "; it is kept, so receive it into a larger buffer");
        this.length = length;
    }

    /** {@return the message's length in bytes, which is the capacity that a receive needs} */
    public int length() {
        return length;
    }
}
