package io.pigeonhole.fuzz;

import static io.pigeonhole.fuzz.Specimen.GEOMETRY;
import static io.pigeonhole.testing.Await.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.Sender;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.Region;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamagedFileTest {
    private static final int VERSION = 8;
    private static final int REQUIRED_FEATURES = 24;
    private static final int OPTIONAL_FEATURES = 32;

    private Specimen specimen;
    private Region file;

    @BeforeEach
    void createSpecimen(@TempDir Path directory) throws IOException {
        specimen = new Specimen(directory);
        file = specimen.restore();
    }

    @Test
    void garbageTakesOneSlotOutOfServiceAndItsSenderIsTold() {
        try (Child target = Child.java(Persistent.class, specimen.directory);
                Mailbox mailbox = Mailbox.open(specimen.directory)) {
            target.awaitLine("full");
            fillWithNoise(GEOMETRY.controlBytes(), GEOMETRY.slotBytes());

            List<SenderEvent> events = new ArrayList<>();
            List<Integer> slots = new ArrayList<>();
            try (Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withListener(events::add))) {
                receiver.poll(message -> slots.add(message.slot()));
                assertEquals(List.of(1, 1, 1, 2), slots.stream().sorted().toList());
                Await.until("the listener is told", () -> {
                    assertEquals(0, receiver.poll(message -> {}));
                    events.removeIf(event -> event.kind() != SenderEvent.Kind.OUT_OF_SERVICE);
                    return !events.isEmpty();
                });
                assertEquals(List.of(0), events.stream().map(SenderEvent::slot).toList());
                assertTrue(target.awaitLine("refused: slot 0 ").contains("out of service"));
                target.awaitSuccess();

                Sender successor = mailbox.sender(Specimen.TARGET);
                assertNotEquals(0, successor.slot());
                successor.send(new byte[1]);
                assertEquals(1, receiver.receive(message -> {}, PATIENCE));
            }
        }
    }

    @Test
    void aForeignFileIsRefusedAndLeftAlone() throws IOException {
        fillWithNoise(0, file.capacity());
        assertRefused("not a mailbox");
    }

    @Test
    void aFileTooShortToShowItsMagicCountsAsForeign() throws IOException {
        Files.write(specimen.slots, Arrays.copyOf(Files.readAllBytes(specimen.slots), Long.BYTES - 1));
        assertRefused("not a mailbox");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, Header.BYTES - 1, Header.BYTES, 4096, 20_000, -4096, -1})
    void aTruncatedFileIsRefusedAndLeftAlone(int length) throws IOException {
        byte[] whole = Files.readAllBytes(specimen.slots);
        Files.write(specimen.slots, Arrays.copyOf(whole, Math.floorMod(length, whole.length)));
        assertRefused("truncated");
    }

    @Test
    void aNewerVersionIsRefusedAndLeftAlone() throws IOException {
        file.putInt(VERSION, Geometry.PREAMBLE.version() + 1);
        assertRefused("upgrade");
    }

    @Test
    void anUnknownRequiredFeatureIsRefusedAndLeftAlone() throws IOException {
        file.putLong(REQUIRED_FEATURES, Long.MIN_VALUE);
        assertRefused("upgrade");
    }

    @Test
    void anUnknownOptionalFeatureIsIgnored() {
        file.putLong(OPTIONAL_FEATURES, -1);
        assertTrue(receiveAll().containsAll(Specimen.TESTIMONY));
    }

    @Test
    void aFileFromBeforeARebootOpensEmptyWhateverItHolds() {
        new Header(file).putBootId(new UUID(1, 1));
        fillWithNoise(Header.BYTES, file.capacity() - Header.BYTES);
        assertEquals(List.of(), receiveAll());
        try (Mailbox mailbox = Mailbox.open(specimen.directory)) {
            for (int slot = 0; slot < GEOMETRY.senders(); slot++) {
                Sender sender = mailbox.sender();
                assertFalse(sender.isHandled(sender.send("new".getBytes(UTF_8))));
            }
        }
        assertEquals(List.of("new", "new", "new", "new"), receiveAll());
    }

    private void assertRefused(String why) throws IOException {
        byte[] before = Files.readAllBytes(specimen.slots);
        String message = assertThrows(MailboxException.class, () -> Mailbox.open(specimen.directory))
                .getMessage();
        assertTrue(message.contains(why) && message.contains(specimen.slots.toString()), message);
        assertArrayEquals(before, Files.readAllBytes(specimen.slots));
    }

    private List<String> receiveAll() {
        List<String> texts = new ArrayList<>();
        try (Mailbox mailbox = Mailbox.open(specimen.directory)) {
            mailbox.receiver().poll(message -> texts.add(new String(message.toByteArray(), UTF_8)));
        }
        return texts;
    }

    private void fillWithNoise(int offset, int length) {
        byte[] noise = new byte[length];
        new SplittableRandom(1).nextBytes(noise);
        file.putBytes(offset, noise, 0, length);
    }

    /** Fills the target's slot, and waits for room. */
    static final class Persistent {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]))) {
                Sender sender = mailbox.sender(Specimen.TARGET);
                byte[] payload = new byte[8];
                while (sender.trySend(0, payload, 0, payload.length) != Sender.FULL) {
                    Thread.onSpinWait();
                }
                System.out.println("full");
                while (true) {
                    sender.send(payload);
                }
            } catch (MailboxException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
