package io.pigeonhole;

/** A live process holds what was asked for: the receiver's place, a name, every slot, or a mailbox to be deleted. */
public final class MailboxBusyException extends MailboxException {
    private static final long serialVersionUID = 1;

    public MailboxBusyException(String message) {
        super(message);
    }
}
