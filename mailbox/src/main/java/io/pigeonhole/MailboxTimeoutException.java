package io.pigeonhole;

/** A wait ran out of time. The message says what was waited for, and whether the peer is absent or only slow. */
public final class MailboxTimeoutException extends MailboxException {
    private static final long serialVersionUID = 1;

    /**
     * Creates the error.
     *
     * @param message what was waited for, and for how long
     */
    public MailboxTimeoutException(String message) {
        super(message);
    }
}
