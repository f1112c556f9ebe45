package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Claims and batches whose sender loses its slot while they are open. */
class LostSlotTest extends MailboxFixture {
    @Test
    void neitherACommitNorAnAbortTouchesASuccessorsMessages() throws IOException {
        Claim committed = mailbox.sender("a").claim(0, 0, Await.PATIENCE);
        Claim aborted = mailbox.sender("b").claim(0, 0, Await.PATIENCE);
        Batch sent = batchOf(mailbox.sender("c"));
        Batch dropped = batchOf(mailbox.sender("d"));
        Files.readAllBytes(box.resolve("locks"));
        try (Peer peer = new Peer(box)) {
            for (String name : List.of("a", "b", "c", "d")) {
                peer.run("sender " + name, "send " + name);
            }
            assertFails(MailboxException.class, () -> committed.commit(0), "lost its lock");
            aborted.close();
            assertFails(MailboxException.class, sent::commit, "lost its lock");
            dropped.close();
            List<String> texts = new ArrayList<>(Texts.drain(mailbox.receiver()));
            texts.sort(null);
            assertEquals(List.of("a", "b", "c", "d"), texts);
        }
    }

    @Test
    void aClaimThatARenameCutShortLeavesNothingInItsSlot() throws IOException {
        Sender sender = mailbox.sender("gateway");
        Texts.send(sender, "before");
        byte[] junk = new byte[500];
        Arrays.fill(junk, (byte) 1);
        Claim claim = sender.claim(0, junk.length, Await.PATIENCE).putBytes(0, junk, 0, junk.length);
        Path moved = Files.move(box, temp.resolve("moved"));
        assertFails(MailboxException.class, mailbox::receiver, "replaced");
        assertFails(MailboxException.class, () -> claim.commit(junk.length), "replaced");
        mailbox.close();
        try (Mailbox renamed = Mailbox.openExisting(moved)) {
            Sender next = renamed.sender("gateway");
            Receiver receiver = renamed.receiver();
            Texts.send(next, "after");
            assertEquals(List.of("before", "after"), Texts.drain(receiver));
            Texts.send(next, "later");
            assertEquals(List.of("later"), Texts.drain(receiver));
        }
    }

    private static Batch batchOf(Sender sender) {
        Batch batch = sender.batch(1, 0, Await.PATIENCE);
        batch.add(0, new byte[0], 0, 0);
        return batch;
    }
}
