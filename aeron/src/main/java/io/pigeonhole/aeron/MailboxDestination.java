package io.pigeonhole.aeron;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Sender;
import io.pigeonhole.SlotStatus;
import java.util.HashMap;
import java.util.Map;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** A sender for each name that arrives. All unnamed senders share one. */
final class MailboxDestination implements Destination {
    private static final long RETRY_NANOS = 10_000_000;

    private final Mailbox mailbox;
    private final int maxBytes;
    private final Map<String, Sender> senders = new HashMap<>();
    private String obstacle = "";
    private long retryAt = System.nanoTime();

    MailboxDestination(Mailbox mailbox) {
        this.mailbox = mailbox;
        this.maxBytes = mailbox.options().slotBytes() / 4;
    }

    @Override
    public long id() {
        return mailbox.id();
    }

    @Override
    public int maxTag() {
        return Sender.MAX_TAG;
    }

    @Override
    public int maxBytes() {
        return maxBytes;
    }

    @Override
    public boolean offer(String name, int tag, DirectBuffer source, int offset, int length) {
        Sender sender = senders.get(name);
        if (sender == null) {
            sender = tryJoin(name);
        }
        return sender != null && sender.trySend(tag, source, offset, length) != Sender.FULL;
    }

    @Override
    public String obstacle() {
        return obstacle;
    }

    @Override
    public void close() {
        senders.values().forEach(Sender::close);
        senders.clear();
    }

    private @Nullable Sender tryJoin(String name) {
        if (System.nanoTime() - retryAt < 0) {
            return null;
        }
        try {
            if (!name.isEmpty() || !hasUnnamedBacklog()) {
                Sender sender = name.isEmpty() ? mailbox.sender() : mailbox.sender(name);
                senders.put(name, sender);
                obstacle = "";
                return sender;
            }
            obstacle = mailbox + " holds unread messages of an unnamed sender that has left, and the next ones must"
                    + " not overtake them; receive them, or name the senders";
        } catch (MailboxBusyException e) {
            if (e.reason() == MailboxException.Reason.NO_FREE_SLOT && !senders.isEmpty()) {
                close(); // a slot with unread messages is kept for its name, and the others become free
                return tryJoin(name);
            }
            obstacle = e.problem();
        }
        retryAt = System.nanoTime() + RETRY_NANOS;
        return null;
    }

    /** A name goes on behind its own unread messages, but a new unnamed sender would run beside the last one's. */
    private boolean hasUnnamedBacklog() {
        for (SlotStatus slot : MailboxStatus.of(mailbox.path()).slots()) {
            if (slot.senderName().isEmpty()
                    && slot.senderState() != SlotStatus.SenderState.ALIVE
                    && slot.isInService()
                    && slot.unreadMessages() > 0) {
                return true;
            }
        }
        return false;
    }
}
