package io.pigeonhole.aeron;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;

/** A mailbox's receiver. A commit covers all that it has taken, so it commits when the far end has caught up. */
final class MailboxOrigin implements Origin {
    private final Mailbox mailbox;
    private final Receiver receiver;

    MailboxOrigin(Mailbox mailbox) {
        this.mailbox = mailbox;
        this.receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
    }

    @Override
    public long id() {
        return mailbox.id();
    }

    @Override
    public int poll(MessageHandler handler) {
        return receiver.poll(handler);
    }

    @Override
    public void delivered(int messages, boolean all) {
        if (all) {
            receiver.commit();
        }
    }

    @Override
    public void close() {
        receiver.close();
    }

    @Override
    public String toString() {
        return mailbox.toString();
    }
}
