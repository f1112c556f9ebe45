package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RenameTest extends MailboxFixture {
    @Test
    void onceOnePeerHasNoticedEveryPeersNextCallThrows() throws IOException {
        Sender sender = mailbox.sender("here");
        try (Peer peer = new Peer(box).run("sender there", "send one");
                Mailbox other = Mailbox.open(box)) {
            Receiver receiver = other.receiver();
            Texts.send(sender, "two");
            Path old = Files.move(box, temp.resolve("old"));
            Mailbox.open(box).close();

            assertFails(MailboxException.class, sender::hasReceiver, "replaced", "open it again");
            assertFails(MailboxException.class, () -> sender.trySend(0, new byte[1], 0, 1), "replaced");
            assertFails(MailboxException.class, () -> receiver.poll(IGNORE), "replaced");
            assertFails(MailboxException.class, () -> receiver.poll(IGNORE), "replaced");
            assertMentions(peer.ask("send three"), "replaced");
            receiver.close();
            sender.close();

            List<String> seen = new ArrayList<>();
            try (Mailbox renamed = Mailbox.open(old)) {
                Texts.send(renamed.sender("here"), "four");
                Receiver next = renamed.receiver(ReceiverOptions.defaults().withListener(event -> {
                    assertFalse(event.senderName().isEmpty(), "a sender that never was: " + event);
                }));
                assertMentions(peer.ask("hasReceiver"), "replaced"); // a second to notice leaves the newcomers alone
                while (next.poll(message -> seen.add(message.senderName() + " " + Texts.of(message))) > 0) {
                    // until it is drained
                }
            }
            assertTrue(seen.remove("there one"), seen.toString());
            assertEquals(List.of("here two", "here four"), seen);
        }
    }

    @Test
    void aWaitingReceiverTellsASenderThatNeverWaits() throws IOException {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        Files.move(box, temp.resolve("old"));
        assertFails(MailboxException.class, () -> receiver.receive(IGNORE, Await.PATIENCE), "replaced");
        assertFails(MailboxException.class, () -> sender.trySend(0, new byte[1], 0, 1), "replaced");
    }
}
