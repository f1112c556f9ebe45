package io.pigeonhole;

import java.util.Map;

/** A live process holds what was asked for: the receiver's place, a name, every slot, or a mailbox to be deleted. */
public final class MailboxBusyException extends MailboxException {
    private static final long serialVersionUID = 1;

    /**
     * Creates an error whose reason is {@link Reason#OTHER}.
     *
     * @param message what is held, and what to do about it
     */
    public MailboxBusyException(String message) {
        super(message);
    }

    /**
     * Creates an error whose message is the problem, a semicolon and the remedy.
     *
     * @param reason why the call failed
     * @param problem what is held, in words that name no method
     * @param remedy what a Java caller can do about it
     */
    public MailboxBusyException(Reason reason, String problem, String remedy) {
        super(reason, problem, remedy, Map.of());
    }
}
