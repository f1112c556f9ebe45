package io.pigeonhole;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.waiting.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** When a message counts as handled, and what each side can tell about it. */
class HandlingTest extends MailboxFixture {
    private static final MessageHandler FAIL = message -> {
        throw new ArithmeticException();
    };

    private final List<String> seen = new ArrayList<>();
    private final MessageHandler note = m -> seen.add(Texts.of(m) + (m.mayBeRepeat() ? " again" : ""));

    @Test
    void aTimeoutSaysWhetherTheReceiverIsAbsentOrSlow() {
        Sender sender = mailbox.sender();
        long position = sender.send(Texts.bytes("one"));
        fill(sender);
        Duration moment = Duration.ofMillis(1);
        assertFails(MailboxTimeoutException.class, () -> sender.awaitHandled(position, moment), "no receiver");
        assertFails(
                MailboxTimeoutException.class, () -> sender.send(0, new byte[1], 0, 1, moment), "full", "no receiver");
        assertFails(MailboxTimeoutException.class, () -> sender.claim(0, 1, moment), "full");
        try (Peer peer = new Peer(box).run("receiver")) {
            assertFails(MailboxTimeoutException.class, () -> sender.awaitHandled(position, moment), "slow");
            peer.process.tell("receive 1");
            sender.awaitHandled(position, PATIENCE);
            assertTrue(sender.isHandled(position));
            assertTrue(sender.claim(0, 1, PATIENCE).commit(0) > position);
        }
        assertFalse(sender.hasReceiver());
    }

    @Test
    void aMessageWhoseHandlerThrowsStaysAndStarvesNobody() {
        Texts.send(mailbox.sender(), "poison", "after");
        Texts.send(mailbox.sender(), "other");
        Receiver receiver = mailbox.receiver();
        assertThrows(ArithmeticException.class, () -> receiver.poll(FAIL));
        receiver.poll(note);
        assertEquals(List.of("other", "poison again", "after"), seen);
        assertFalse(receiver.skipFailed());
    }

    @Test
    void skipFailedOnAClosedReceiverDropsNothing() {
        Texts.send(mailbox.sender(), "bad");
        Receiver receiver = mailbox.receiver();
        assertThrows(IndexOutOfBoundsException.class, () -> receiver.poll(message -> message.getLong(0)));
        receiver.close();
        assertFalse(receiver.skipFailed());
        assertEquals(List.of("bad"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void skipFailedDropsThatOneMessage() {
        Texts.send(mailbox.sender(), "poison", "after");
        Receiver receiver = mailbox.receiver();
        assertThrows(ArithmeticException.class, () -> receiver.poll(FAIL));
        assertTrue(receiver.skipFailed());
        assertFalse(receiver.skipFailed());
        receiver.poll(note);
        assertEquals(List.of("after"), seen);
    }

    @Test
    void aDeferredMessageWaitsAndIsNoRepeat() {
        Texts.send(mailbox.sender("later"), "first", "second");
        Texts.send(mailbox.sender("now"), "other");
        try (Receiver receiver = mailbox.receiver()) {
            MessageHandler choosy = message -> {
                if (message.senderName().equals("later")) {
                    message.defer();
                }
            };
            assertEquals(1, receiver.poll(choosy));
            assertEquals(0, receiver.receive(choosy, Backoff.FOREVER));
            Thread.currentThread().interrupt();
            assertFails(MailboxException.class, () -> receiver.receive(choosy, Backoff.FOREVER), "interrupted");
            assertTrue(Thread.interrupted());
        }
        mailbox.receiver().poll(note);
        assertEquals(List.of("first", "second"), seen);
    }

    @Test
    void whatWasNotCommittedComesAgainMarked() {
        Sender sender = mailbox.sender();
        try (Peer peer = new Peer(box).run("batcher")) {
            long first = sender.send(Texts.bytes("journaled"));
            peer.run("receive 1");
            assertFalse(sender.isHandled(first));
            peer.run("commit");
            assertTrue(sender.isHandled(first));
            Texts.send(sender, "a", "b");
            peer.run("receive 2");
        }
        Texts.send(sender, "c");
        mailbox.receiver().poll(note);
        assertEquals(List.of("a again", "b again", "c"), seen);
    }

    @Test
    void aHandlerCommitsAllButTheMessageInHand() {
        Sender sender = mailbox.sender();
        long first = sender.send(new byte[0]);
        long second = sender.send(new byte[0]);
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
        assertEquals(2, receiver.poll(message -> receiver.commit()));
        assertTrue(sender.isHandled(first));
        assertFalse(sender.isHandled(second));
    }

    @Test
    void aStandbyTakesOverWhenTheReceiverDies() {
        Texts.send(mailbox.sender(), "waiting");
        try (Peer active = new Peer(box).run("receiver");
                Peer standby = new Peer(box).run("path")) {
            assertFails(MailboxTimeoutException.class, () -> mailbox.receiver(Duration.ofMillis(1)), "live receiver");
            standby.process.tell("standby");
            active.close();
            assertEquals("ok", standby.process.awaitLine("= "));
            assertEquals("[waiting]", standby.ask("receive 1"));
        }
    }

    @Test
    void aTimeoutSaysWhenAMessageWasDeliveredButNotCommitted() {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
        long position = sender.send(new byte[1]);
        fill(sender);
        Executable await = () -> sender.awaitHandled(position, Duration.ZERO);
        Executable send = () -> sender.send(0, new byte[1], 0, 1, Duration.ZERO);
        assertFails(MailboxTimeoutException.class, await, "attached but slow");
        receiver.poll(IGNORE, 1);
        assertFails(MailboxTimeoutException.class, await, "delivered but not committed");
        assertFails(MailboxTimeoutException.class, send, "attached but slow");
        receiver.poll(IGNORE);
        assertFails(MailboxTimeoutException.class, send, "delivered but not committed");
    }
}
