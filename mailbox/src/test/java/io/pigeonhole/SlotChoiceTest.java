package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlotChoiceTest extends MailboxFixture {
    @Test
    void moreUnnamedSendersThanSlotsGetThroughBeforeAnyReceiver() {
        List<String> sent = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            sent.add("message " + i);
            try (Peer peer = new Peer(box)) {
                peer.run("sender", "send message " + i);
                if (i % 2 == 0) {
                    peer.run("close");
                }
            }
        }
        assertEquals(sent, Texts.drain(mailbox.receiver()).stream().sorted().toList());
    }

    @Test
    void shortLivedUnnamedSendersLeaveSlotsForNames() {
        for (int i = 0; i < 8; i++) {
            try (Sender sender = mailbox.sender()) {
                Texts.send(sender, "brief");
            }
        }
        assertEquals(2, mailbox.sender("gateway").slot());
    }

    @Test
    void aReturningNameGoesOnBehindItsOwnMessages() {
        Sender other = mailbox.sender();
        try (Peer peer = new Peer(box)) {
            peer.run("sender gateway", "send one");
        }
        other.close();
        Sender again = mailbox.sender("gateway");
        assertEquals(1, again.slot());
        Texts.send(again, "two");
        assertEquals(List.of("one", "two"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aSlotChangesItsNameOnlyWhenDrained() {
        for (int i = 0; i < 4; i++) {
            try (Sender sender = mailbox.sender("name " + i)) {
                Texts.send(sender, "unread");
            }
        }
        assertThrows(MailboxBusyException.class, () -> mailbox.sender("newcomer"));
        assertThrows(MailboxBusyException.class, mailbox::sender);
        List<String> names = new ArrayList<>();
        Receiver receiver = mailbox.receiver();
        receiver.poll(message -> names.add(message.senderName()));
        Texts.send(mailbox.sender("newcomer"), "new");
        receiver.poll(message -> names.add(message.senderName()));
        assertEquals(List.of("name 0", "name 1", "name 2", "name 3", "newcomer"), names);
    }

    @Test
    void sendersThatShareBitsOfTheGlobalFlagAreAllHeard() {
        try (Mailbox wide = Mailbox.open(temp.resolve("wide"), SMALL.withSenders(130))) {
            Receiver receiver = wide.receiver();
            for (int i = 0; i < 130; i++) {
                Texts.send(wide.sender(), "from " + i);
                assertEquals(List.of("from " + i), Texts.drain(receiver));
            }
        }
    }
}
