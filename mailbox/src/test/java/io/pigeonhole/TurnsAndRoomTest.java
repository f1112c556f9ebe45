package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** How much a poll takes, and how much a sender may add. */
class TurnsAndRoomTest extends MailboxFixture {
    @Test
    void receiveStopsAtItsLimitWhichLastsForOneCall() {
        Receiver receiver = mailbox.receiver();
        Texts.send(mailbox.sender(), "1", "2", "3");
        Texts.send(mailbox.sender(), "4", "5", "6", "7", "8", "9");
        assertEquals(4, receiver.receive(IGNORE, 4, Await.PATIENCE));
        assertEquals(5, receiver.receive(IGNORE, Await.PATIENCE));
        assertFails(IllegalArgumentException.class, () -> receiver.receive(IGNORE, 0, Duration.ZERO), "1 or more");
    }

    @Test
    void theLimitHoldsAfterASleep() {
        Receiver receiver = mailbox.receiver();
        Sender sender = mailbox.sender();
        CompletableFuture<Integer> handled =
                CompletableFuture.supplyAsync(() -> receiver.receive(IGNORE, 2, Await.PATIENCE));
        awaitSleeping();
        try (Batch batch = sender.batch(3, 0, Await.PATIENCE)) {
            for (int i = 0; i < 3; i++) {
                batch.add(0, new byte[0], 0, 0);
            }
            batch.commit();
        }
        assertEquals(2, handled.join());
    }

    @Test
    void aKillSwitchWaitsBehindOneShareOfOrders() {
        Receiver receiver =
                mailbox.receiver(ReceiverOptions.defaults().withSenderShare(3).withSpin(Duration.ZERO));
        Sender orders = mailbox.sender();
        Sender risk = mailbox.sender();
        int waiting = fill(orders);
        for (int i = 0; i < 5; i++) {
            assertEquals(3, receiver.poll(IGNORE));
        }
        List<String> seen = new ArrayList<>();
        while (seen.size() < waiting - 15 + 1) {
            receiver.receive(
                    message -> {
                        if (seen.isEmpty()) {
                            Texts.send(risk, "kill");
                        }
                        seen.add(Texts.of(message));
                    },
                    Await.PATIENCE);
        }
        assertEquals(3, seen.indexOf("kill"));
        assertFails(
                IllegalArgumentException.class, () -> ReceiverOptions.defaults().withSenderShare(0), "1 or more");
    }

    @Test
    void roomFallsWithEachMessageAndReturnsWhenTheyAreHandled() {
        Sender sender = mailbox.sender();
        assertEquals(4096 - 64, sender.room());
        sender.send(new byte[57]);
        int room = sender.room();
        assertEquals(4096 - 64 - 128, room);
        assertEquals(room / 64, fill(sender));
        assertEquals(0, SharedSender.of(sender).room());
        Texts.drain(mailbox.receiver());
        assertTrue(sender.room() > 2048);
        assertEquals(sender.room() / 64, fill(sender));
        sender.close();
        assertFails(IllegalStateException.class, sender::room, "closed");
    }

    @Test
    void aMessageFitsWheneverTwiceItsFrameIsFree() {
        Random random = new Random(16);
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        byte[] payload = new byte[sender.maxMessageBytes()];
        int refused = 0;
        for (int i = 0; i < 5000; i++) {
            int length = random.nextInt(payload.length + 1);
            int frame = (length + 8 + 63) / 64 * 64;
            int room = sender.room();
            if (sender.trySend(0, payload, 0, length) == Sender.FULL) {
                assertTrue(room < 2 * frame, length + " bytes were refused with a room of " + room);
                refused++;
                receiver.poll(IGNORE, 1 + random.nextInt(4));
            } else {
                assertTrue(room >= frame, length + " bytes went into a room of " + room);
            }
        }
        assertNotEquals(0, refused);
    }
}
