package io.pigeonhole.group;

import io.pigeonhole.MailboxException;

/** An operation depends on a rank that has died, closed its group or broken the protocol. */
public final class RankLostException extends MailboxException {
    private static final long serialVersionUID = 1;

    private final int rank;

    /**
     * Creates the error.
     *
     * @param rank the rank that is gone
     * @param message how it was lost, and what to do about it
     */
    public RankLostException(int rank, String message) {
        super(message);
        this.rank = rank;
    }

    /** {@return the rank that is gone} */
    public int rank() {
        return rank;
    }
}
