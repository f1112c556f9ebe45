package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What onlookers learn of handled messages, refusals and standbys. */
class CountsTest extends MailboxFixture {
    private static final byte[] BYTE = {1};
    private static final Duration BRIEFLY = Duration.ofMillis(5);

    @Test
    void eachSlotCountsMessagesAndNotPaddingAcrossPeers() {
        mailbox.sender("other").send(BYTE);
        for (int round = 1; round <= 20; round++) {
            try (Sender sender = mailbox.sender("gateway");
                    Receiver receiver = mailbox.receiver()) {
                sender.send(new byte[700]);
                sender.tryClaim(0, 500).close();
                sender.tryClaim(0, 500).commit(1);
                receiver.poll(IGNORE);
                assertEquals(2L * round, handled(1));
            }
        }
        assertEquals(1, handled(0));
    }

    @Test
    void aMessageCountsOnlyOnceItIsHandledOrSkipped() {
        Sender sender = mailbox.sender();
        for (int tag = 0; tag < 4; tag++) {
            sender.trySend(tag, BYTE, 0, 1);
        }
        Receiver receiver = mailbox.receiver();
        assertThrows(
                ArithmeticException.class,
                () -> receiver.poll(message -> {
                    if (message.tag() == 2) {
                        throw new ArithmeticException();
                    }
                }));
        assertEquals(2, handled(0));
        assertTrue(receiver.skipFailed());
        receiver.poll(Message::defer);
        assertEquals(3, handled(0));
    }

    @Test
    void aManualCommitCountsWhatItCommits() {
        Sender sender = mailbox.sender();
        for (int tag = 0; tag < 5; tag++) {
            sender.trySend(tag, BYTE, 0, 1);
        }
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
        receiver.poll(message -> {
            if (message.tag() == 2) {
                receiver.commit();
            }
        });
        assertEquals(2, handled(0));
        receiver.commit();
        receiver.commit();
        assertEquals(5, handled(0));
    }

    @Test
    void eachCallThatFindsTheSlotFullIsOneRefusalHoweverLongItWaits() {
        Sender sender = mailbox.sender();
        fill(sender);
        assertEquals(1, refusals());
        assertThrows(MailboxTimeoutException.class, () -> sender.send(0, BYTE, 0, 1, BRIEFLY));
        assertThrows(MailboxTimeoutException.class, () -> sender.claim(0, 1, BRIEFLY));
        assertThrows(MailboxTimeoutException.class, () -> sender.batch(1, 1, BRIEFLY));
        assertNull(sender.tryClaim(0, 1));
        assertNull(sender.tryBatch(1, 1));
        assertEquals(6, refusals());
    }

    @Test
    void aSharedSenderCountsMessagesThatQueueBehindAWaitingOne() throws InterruptedException {
        Sender sender = mailbox.sender();
        fill(sender);
        SharedSender shared = SharedSender.of(sender);
        Background<Long> waiting = new Background<>(() -> shared.send(BYTE)).awaitParked();
        assertEquals(Sender.FULL, shared.trySend(0, BYTE, 0, 1));
        mailbox.receiver().poll(IGNORE);
        waiting.join();
        assertEquals(3, refusals());
    }

    @Test
    void theWordsLieWhereTheFormatSays() throws IOException {
        int sent = fill(mailbox.sender());
        mailbox.receiver().close();
        mailbox.receiver().poll(IGNORE);
        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(box.resolve("slots"))).order(ByteOrder.LITTLE_ENDIAN);
        assertEquals(
                List.of(1L, 2L, 1L, 1L, (long) sent),
                List.of(32, 1024 + 32, 4096 + 136, 4096 + 144, 4096 + 272).stream()
                        .map(file::getLong)
                        .toList());
    }

    @Test
    void standbysShowWhileTheyWait() throws InterruptedException {
        Receiver first = mailbox.receiver();
        assertThrows(MailboxTimeoutException.class, () -> mailbox.receiver(BRIEFLY));
        assertEquals(0, standbys());
        Background<Receiver> second = new Background<>(() -> mailbox.receiver(Await.PATIENCE));
        Background<Receiver> third = new Background<>(() -> mailbox.receiver(Await.PATIENCE));
        Await.until("both stand by", () -> standbys() == 2);
        third.thread.interrupt();
        assertThrows(MailboxException.class, third::join);
        assertEquals(1, standbys());
        first.close();
        second.join();
        assertEquals(0, standbys());
    }

    @Test
    void aStandbyForASendersNameShowsAtItsSlot() throws InterruptedException {
        Sender first = mailbox.sender("gateway");
        Background<Sender> second = new Background<>(() -> mailbox.sender("gateway", Await.PATIENCE));
        Await.until("it stands by", () -> MailboxStatus.of(box).slots().get(0).standbys() == 1);
        assertEquals(0, standbys());
        first.close();
        second.join();
        assertEquals(0, MailboxStatus.of(box).slots().get(0).standbys());
    }

    private long handled(int slot) {
        return MailboxStatus.of(box).slots().get(slot).handledMessages().orElseThrow();
    }

    private long refusals() {
        return MailboxStatus.of(box).slots().get(0).refusals().orElseThrow();
    }

    private int standbys() {
        return MailboxStatus.of(box).standbys();
    }
}
