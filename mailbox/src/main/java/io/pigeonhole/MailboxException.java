package io.pigeonhole;

import org.jspecify.annotations.Nullable;

/** The root of Pigeonhole's errors. The message names the cause and, where there is one, the remedy. */
public class MailboxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public MailboxException(String message) {
        super(message);
    }

    public MailboxException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
