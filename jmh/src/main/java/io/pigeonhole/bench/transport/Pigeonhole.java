package io.pigeonhole.bench.transport;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.Sender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mailbox. Its receiver polls, unless it is given options to sleep by. */
final class Pigeonhole implements Transport {
    private static final Check.Words<Message> WORDS = Message::getLong;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Keeps the silent senders reachable for the life of the process. */
    private static final List<Sender> SILENT = new ArrayList<>();

    private final int silentSenders;
    private final @Nullable ReceiverOptions sleeping;

    Pigeonhole(int silentSenders, @Nullable ReceiverOptions sleeping) {
        this.silentSenders = silentSenders;
        this.sleeping = sleeping;
    }

    @Override
    public List<Outlet> outlets(Link link) {
        Mailbox mailbox = open(link);
        link.site().note(usesRawAddresses() ? "raw addresses." : "the `ByteBuffer` path.");
        List<Outlet> outlets = new ArrayList<>();
        for (int i = 0; i < link.senders(); i++) {
            Sender sender = mailbox.sender();
            outlets.add(payload -> sender.trySend(0, payload.buffer, 0, payload.length) != Sender.FULL);
        }
        for (int i = 0; i < silentSenders; i++) {
            SILENT.add(mailbox.sender());
        }
        return outlets;
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        MessageHandler handler = message -> check.message(WORDS, message, 0, message.length());
        if (sleeping == null) {
            Receiver receiver = open(link).receiver();
            return () -> receiver.poll(handler);
        }
        Receiver receiver = open(link).receiver(sleeping);
        receiver.receive(handler, Duration.ofMillis(50)); // senders fence only once it has slept
        return () -> receiver.receive(handler, PATIENCE);
    }

    /** Version 1.0, as a baseline, has no such method and only the one path. */
    private static boolean usesRawAddresses() {
        try {
            return Mailbox.usesRawAddresses();
        } catch (NoSuchMethodError e) {
            return false;
        }
    }

    Mailbox open(Link link) {
        MailboxOptions defaults = MailboxOptions.defaults();
        int slots = Math.max(defaults.senders(), link.senders() + silentSenders);
        return Mailbox.open(link.path(), defaults.withSenders(slots).withSlotBytes(link.ringBytes()));
    }
}
