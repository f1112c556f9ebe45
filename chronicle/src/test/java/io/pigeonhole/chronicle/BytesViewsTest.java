package io.pigeonhole.chronicle;

import static io.pigeonhole.testing.Await.PATIENCE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesMarshallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BytesViewsTest {
    private final BytesViews views = new BytesViews();
    private Mailbox mailbox;
    private Sender sender;
    private Receiver receiver;

    @BeforeEach
    void open(@TempDir Path box) {
        mailbox = Mailbox.open(box, MailboxOptions.defaults().withSlotBytes(4096));
        sender = mailbox.sender();
        receiver = mailbox.receiver();
    }

    @AfterEach
    void close() {
        mailbox.close();
    }

    @Test
    void objectsOfEveryLengthSurviveManyLapsOfTheSlot() {
        for (int i = 0; i < 300; i++) {
            String text = "é€😀".repeat(i % 50);
            assertTrue(views.trySend(sender, 0, new Note(i, text), 700) > 0);
            assertEquals(List.of(i + " " + text), drain());
        }
    }

    @Test
    void leniencyEndsWithItsMessage() {
        sender.send(new byte[4]);
        sender.send(new byte[4]);
        assertEquals(1, receiver.poll(message -> views.of(message).lenient(true), 1));
        assertThrows(
                BufferUnderflowException.class,
                () -> receiver.poll(message -> views.of(message).readLong()));
    }

    @Test
    void viewsAreInPlaceAndEndWithThePayload() {
        try (Claim claim = sender.tryClaim(0, 12)) {
            Bytes<?> bytes = views.of(claim).writeLong(42);
            assertEquals(42, claim.asByteBuffer().getLong(0));
            assertThrows(BufferOverflowException.class, () -> bytes.writeLong(1));
            assertThrows(BufferOverflowException.class, () -> bytes.writeLimit(13));
            assertThrows(
                    BufferOverflowException.class, () -> bytes.unchecked(true).writeLong(1));
            assertEquals(12, bytes.bytesStore().bytesForWrite().writeLimit());
            claim.commit((int) bytes.writePosition());
        }
        assertEquals(1, receiver.poll(message -> {
            Bytes<?> bytes = views.of(message);
            assertEquals(42, bytes.readLong());
            assertThrows(BufferUnderflowException.class, bytes::readByte);
            assertThrows(BufferUnderflowException.class, () -> bytes.readLong(1));
            assertThrows(ReadOnlyBufferException.class, () -> bytes.writeLong(0, 1));
            assertThrows(RuntimeException.class, () -> views.of(message).readUtf8(), "42 bytes do not follow");
            assertThrows(RuntimeException.class, () -> views.of(message).read8bit(), "42 bytes do not follow");
        }));
    }

    @Test
    void anEmptyMessageIsAnEmptyView() {
        views.trySend(sender, 0, bytes -> {}, 0);
        assertEquals(
                1, receiver.poll(message -> assertEquals(0, views.of(message).readRemaining())));
    }

    @Test
    void anObjectThatOverrunsOrThrowsSendsNothingAndHarmsNoOther() {
        views.trySend(sender, 0, new Note(1, "before"), 32);
        Note big = new Note(2, "x".repeat(500));
        String error = assertThrows(IllegalArgumentException.class, () -> views.trySend(sender, 0, big, 32))
                .getMessage();
        assertTrue(error.contains("Note needs more than the 32 bytes"), error);
        assertThrows(
                ArithmeticException.class,
                () -> views.trySend(sender, 0, bytes -> bytes.writeInt(Math.toIntExact(Long.MAX_VALUE)), 32));
        views.trySend(sender, 0, new Note(3, "after"), 32);
        assertEquals(List.of("1 before", "3 after"), drain());
    }

    @Test
    void aFullSlotRefusesOrWaits() {
        Note note = new Note(1, "");
        int sent = 0;
        while (views.trySend(sender, 0, note, 32) != Sender.FULL) {
            sent++;
        }
        assertThrows(MailboxTimeoutException.class, () -> views.send(sender, 0, note, 32, Duration.ofMillis(1)));
        CompletableFuture<Long> last = CompletableFuture.supplyAsync(() -> views.send(sender, 0, note, 32, PATIENCE));
        List<Long> positions = new ArrayList<>();
        while (positions.size() <= sent) {
            receiver.receive(message -> positions.add(message.position()), PATIENCE);
        }
        assertEquals(last.join(), positions.get(sent));
    }

    @Test
    void aHandlerCanReadAMessageWhileItFillsAClaim() {
        views.trySend(sender, 0, new Note(7, "relayed"), 32);
        receiver.poll(
                message -> {
                    Bytes<?> payload = views.of(message);
                    views.trySend(sender, 0, bytes -> bytes.write(payload), 32);
                },
                1);
        assertEquals(List.of("7 relayed"), drain());
    }

    @Test
    void alternatingBetweenSlotsAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Sender other = mailbox.sender();
        Tick tick = new Tick();
        MessageHandler count = message -> views.read(message, tick).count++;
        long allocated = 0;
        for (int round = 0; round < 2; round++) { // the first warms up
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 20_000; i++) {
                views.trySend(i % 2 == 0 ? sender : other, 0, tick, 8);
                receiver.poll(count);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertEquals(40_000, tick.count);
        assertTrue(allocated < 20_000, allocated + " bytes"); // the compiler's work shows as a few
    }

    @Test
    void aStaleViewKeepsItsMappingAlive(@TempDir Path box) {
        List<Bytes<?>> kept = new ArrayList<>();
        WeakReference<ByteBuffer> slot = claimAndClose(box, kept);
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        Await.until("a collection has run", () -> {
            System.gc();
            return garbage.refersTo(null);
        });
        assertFalse(slot.refersTo(null));
        assertEquals(42, kept.get(0).readLong(0));
    }

    private static WeakReference<ByteBuffer> claimAndClose(Path box, List<Bytes<?>> kept) {
        try (Mailbox mailbox = Mailbox.open(box);
                Claim claim = mailbox.sender().tryClaim(0, 8)) {
            kept.add(new BytesViews().of(claim).writeLong(42));
            return new WeakReference<>(claim.slotBuffer());
        }
    }

    private List<String> drain() {
        List<String> notes = new ArrayList<>();
        receiver.poll(message -> notes.add(views.read(message, new Note(0, "")).toString()));
        return notes;
    }

    private static final class Tick implements BytesMarshallable {
        long count;
    }
}
