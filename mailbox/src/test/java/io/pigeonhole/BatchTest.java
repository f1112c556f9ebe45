package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.testing.Await;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BatchTest extends MailboxFixture {
    @Test
    void nothingArrivesBeforeTheCommitAndAllArrivesAfterIt() {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        List<String> expected = new ArrayList<>();
        try (Batch batch = sender.tryBatch(3, 300)) {
            expected.add("1 array " + batch.add(1, Texts.bytes("an array"), 3, 5));
            expected.add("2 buffer " + batch.add(2, ByteBuffer.wrap(Texts.bytes("buffer")), 0, 6));
            long last = batch.claim(3, 200)
                    .putBytes(0, Texts.bytes("in place"), 0, 8)
                    .commit(8);
            expected.add("3 in place " + last);
            assertEquals(0, receiver.poll(IGNORE));
            assertEquals(0, MailboxStatus.of(box).unreadMessages());
            assertEquals(last, batch.commit());
            assertFalse(sender.isHandled(last));
        }
        List<String> seen = new ArrayList<>();
        receiver.poll(m -> seen.add(m.tag() + " " + Texts.of(m) + " " + m.position()));
        assertEquals(expected, seen);
    }

    @Test
    void aBatchWakesASleeper() {
        Sender sender = mailbox.sender();
        assertEquals(List.of("one", "two"), Texts.awaitBell(mailbox.receiver(), () -> {
            Batch batch = sender.tryBatch(2, 6);
            batch.add(0, Texts.bytes("one"), 0, 3);
            batch.add(0, Texts.bytes("two"), 0, 3);
            batch.commit();
        }));
    }

    @Test
    void onlyCommittedBatchesArriveOverManyLaps() {
        Random random = new Random(16);
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        for (int round = 0; round < 5000; round++) {
            int[] sizes = random.ints(1 + random.nextInt(5), 0, 140).toArray();
            List<String> expected = new ArrayList<>();
            try (Batch batch =
                    sender.tryBatch(sizes.length, Arrays.stream(sizes).sum())) {
                for (int tag = 0; tag < sizes.length; tag++) {
                    byte[] payload = falseTrailers(sizes[tag]);
                    int sent = addSomehow(batch, tag, payload, random);
                    if (sent >= 0) {
                        expected.add(tag + Arrays.toString(Arrays.copyOf(payload, sent)));
                    }
                }
                if (random.nextBoolean()) {
                    batch.commit();
                } else {
                    expected.clear();
                }
            }
            List<String> seen = new ArrayList<>();
            receiver.poll(m -> seen.add(m.tag() + Arrays.toString(m.toByteArray())));
            assertEquals(expected, seen, "round " + round);
        }
    }

    /** Copies the payload, or claims it and commits a part or nothing. Returns the length that was added, or -1. */
    private static int addSomehow(Batch batch, int tag, byte[] payload, Random random) {
        if (random.nextBoolean()) {
            batch.add(tag, payload, 0, payload.length);
            return payload.length;
        }
        try (Claim claim = batch.claim(tag, payload.length)) {
            claim.putBytes(0, payload, 0, payload.length);
            int length = random.nextInt(4) == 0 ? -1 : random.nextInt(payload.length + 1);
            if (length >= 0) {
                claim.commit(length);
            }
            return length;
        }
    }

    private static byte[] falseTrailers(int size) {
        ByteBuffer payload = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        while (payload.remaining() >= Long.BYTES) {
            payload.putLong(Frame.message(Sender.MAX_TAG, 1));
        }
        return payload.array();
    }

    @Test
    void aBatchThatCanNeverFitIsRefusedWithTheLimitAndTheRemedyWorks() {
        Sender sender = mailbox.sender();
        assertFails(IllegalArgumentException.class, () -> sender.tryBatch(16, 512), "1088", "withSlotBytes(8192)");
        assertFails(
                IllegalArgumentException.class,
                () -> sender.batch(Integer.MAX_VALUE, Integer.MAX_VALUE, Await.PATIENCE),
                "split it");
        assertFails(IllegalArgumentException.class, () -> sender.tryBatch(0, 8), "maxMessages");
        assertFails(IllegalArgumentException.class, () -> sender.tryBatch(1, -1), "maxBytes");
        assertEquals(0, sender.tryBatch(1, sender.maxMessageBytes()).commit());
        try (Mailbox larger = Mailbox.open(temp.resolve("larger"), SMALL.withSlotBytes(8192));
                Batch batch = larger.sender().tryBatch(16, 512)) {
            assertNotNull(batch);
        }
    }

    @Test
    void noBatchHoldsAMessageAboveTheLimit() {
        Sender sender = mailbox.sender();
        int limit = sender.maxMessageBytes();
        for (int bytes = limit + 1; bytes <= limit + 2 * Frame.LINE; bytes++) {
            int asked = bytes;
            assertFails(IllegalArgumentException.class, () -> sender.tryBatch(1, asked), "withSlotBytes(8192)");
            assertFails(IllegalArgumentException.class, () -> sender.tryBatch(2, asked), "withSlotBytes(8192)");
        }
        Batch batch = sender.tryBatch(1, limit);
        batch.add(0, new byte[limit], 0, limit);
        batch.commit();
        assertEquals(1, mailbox.receiver().poll(message -> assertEquals(limit, message.length())));
    }

    @Test
    void aFullSlotRefusesTheWholeBatchUntilTheReceiverMakesRoom() throws InterruptedException {
        Sender sender = mailbox.sender();
        int sent = fill(sender);
        assertNull(sender.tryBatch(2, 16));
        assertFails(MailboxTimeoutException.class, () -> sender.batch(2, 16, Duration.ZERO), "still full");
        Background<Long> waiting = new Background<>(() -> {
            Batch batch = sender.batch(2, 16, Await.PATIENCE);
            batch.add(0, Texts.bytes("late"), 0, 4);
            return batch.commit();
        });
        waiting.awaitParked();
        assertEquals("late", Texts.receive(mailbox.receiver(), sent + 1).get(sent));
        assertTrue(sender.isHandled(waiting.join()));
    }

    @Test
    void aBadMessageIsLeftOutAndTheBatchGoesOn() {
        Sender sender = mailbox.sender();
        byte[] text = Texts.bytes("0123456789");
        try (Batch batch = sender.tryBatch(2, 12)) {
            batch.add(0, text, 0, 8);
            assertFails(IllegalArgumentException.class, () -> batch.add(0, text, 0, 5), "4 bytes left", "maxBytes");
            assertFails(IllegalArgumentException.class, () -> batch.claim(0, -1), "-1");
            assertFails(IllegalArgumentException.class, () -> batch.add(-1, text, 0, 1), "tag");
            assertFails(IndexOutOfBoundsException.class, () -> batch.add(0, text, 8, 3), "8 + 3");
            batch.add(0, text, 8, 2);
            assertFails(IllegalArgumentException.class, () -> batch.add(0, text, 0, 1), "maxMessages");
            batch.commit();
        }
        assertEquals(List.of("01234567", "89"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void oneThingIsOpenAtATimeAndClosingTheBatchEndsItsClaim() {
        Sender sender = mailbox.sender();
        Batch batch = sender.tryBatch(2, 16);
        assertFails(IllegalStateException.class, () -> Texts.send(sender, "no"), "batch");
        assertFails(IllegalStateException.class, () -> sender.tryBatch(1, 1), "batch");
        Claim claim = batch.claim(0, 8);
        assertFails(IllegalStateException.class, batch::commit, "open claim");
        assertFails(IllegalStateException.class, () -> batch.claim(0, 8), "open claim");
        batch.close();
        assertFails(IllegalStateException.class, () -> claim.commit(8), "committed or closed");
        assertFails(IllegalStateException.class, batch::commit, "committed or closed");
        Texts.send(sender, "yes");
        assertEquals(List.of("yes"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aBatchThatIsOpenWhenItsSenderClosesMayFinishAndThenFreesTheName() {
        Sender sender = mailbox.sender("gateway");
        Batch batch = sender.tryBatch(1, 4);
        sender.close();
        assertFails(MailboxBusyException.class, () -> mailbox.sender("gateway"), "gateway");
        batch.add(0, Texts.bytes("last"), 0, 4);
        batch.commit();
        Texts.send(mailbox.sender("gateway"), "next");
        assertEquals(List.of("last", "next"), Texts.drain(mailbox.receiver()));
    }
}
