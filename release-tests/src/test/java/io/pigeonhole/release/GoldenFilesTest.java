package io.pigeonhole.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.call.Caller;
import io.pigeonhole.call.Responder;
import io.pigeonhole.call.Service;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.call.ServiceStatus;
import io.pigeonhole.testing.Await;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowHandle;
import io.pigeonhole.window.WindowRevokedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that format version 1 wrote. Never write them again: every later release must open these very bytes. */
class GoldenFilesTest {
    private static final Path GOLDEN = Path.of("src/test/resources/format-1");
    private static final int BOOT_ID = 48;
    private static final int SLOTS_INODE = 64;

    @TempDir
    Path temp;

    /**
     * Slot 0 has wrapped, and holds an abort, a short commit, and a message that failed in a handler. Slot 1's sender
     * died inside a claim. Slot 2 was never used.
     */
    @Test
    void theMailboxOpensWhole() throws IOException {
        List<String> slot0 = new ArrayList<>();
        List<String> slot1 = new ArrayList<>();
        List<List<String>> bySlot = List.of(slot0, slot1);
        try (Mailbox mailbox = Mailbox.open(inThisBoot("mailbox", "slots"))) {
            assertEquals(MailboxOptions.defaults().withSenders(3).withSlotBytes(4096), mailbox.options());
            mailbox.sender("gâteway").send(7, pattern(9), 0, 9, Duration.ZERO);
            Receiver receiver = mailbox.receiver(ReceiverOptions.defaults()
                    .withListener(event -> bySlot.get(event.slot()).add(event.kind() + " " + event.senderName())));
            Await.until("the dead sender is reported", () -> {
                receiver.poll(message -> bySlot.get(message.slot()).add(describe(message)));
                return slot1.contains("DIED ");
            });
        }
        assertEquals(
                List.of(
                        "JOINED gâteway",
                        "gâteway at 3328: tag 1, 0 bytes, repeat",
                        "gâteway at 3392: tag 16777215, 56 bytes",
                        "gâteway at 5184: tag 3, 1024 bytes",
                        "gâteway at 5824: tag 4, 57 bytes",
                        "CLOSED gâteway",
                        "JOINED gâteway",
                        "gâteway at 5888: tag 7, 9 bytes"),
                slot0);
        assertEquals(List.of("JOINED ", " at 128: tag 5, 100 bytes", "DIED "), slot1);
    }

    /**
     * All of its processes died. Cell 0's request was waiting, cell 1's was kept, and cell 2's had been withdrawn. Cell 3
     * was never used. The offsets and words here are those of docs/call-format.md.
     */
    @Test
    void theServiceOpensWholeAndIsAnsweredInTheSameFormat() throws IOException {
        Path path = inThisBoot("service", "cells");
        List<String> ran = new ArrayList<>();
        try (Service service = Service.open(path)) {
            assertEquals(ServiceOptions.defaults().withCallers(4).withMaxMessageBytes(300), service.options());
            assertEquals(
                    List.of("WAITING 1", "TAKEN 1", "IDLE 0"),
                    ServiceStatus.of(path).cells().stream()
                            .map(cell -> cell.callState() + " " + cell.calls())
                            .toList());
            Responder responder = service.responder();
            responder.poll((request, reply) -> {
                ran.add(describe(request));
                reply.putBytes(0, pattern(57), 0, 57).commit(57);
            });
            assertEquals(List.of(" at 2: tag 7, 100 bytes"), ran);
            ByteBuffer cells =
                    ByteBuffer.wrap(Files.readAllBytes(path.resolve("cells"))).order(ByteOrder.LITTLE_ENDIAN);
            assertEquals(0x2300000700000039L, cells.getLong(3 * 4096 - 8));
            assertEquals(ByteBuffer.wrap(pattern(57)), cells.slice(3 * 4096 - 128, 57));
            assertEquals(0x15FFFFFF00000000L, cells.getLong(4 * 4096 - 8));
            assertEquals(0x1200000300000005L, cells.getLong(5 * 4096 - 8));

            Caller caller = service.caller();
            caller.start(9, pattern(2), 0, 2);
            cells.put(0, Files.readAllBytes(path.resolve("cells")));
            assertEquals(0x3100000900000002L, cells.getLong(3 * 4096 - 8));
        }
    }

    @Test
    void theWindowOpensWholeAndItsOldHandleIsStale() throws IOException {
        for (String name : List.of("grid", "grid.window-state", "grid.window-locks")) {
            Files.copy(GOLDEN.resolve("window").resolve(name), temp.resolve(name));
        }
        String text =
                Files.readString(GOLDEN.resolve("window/handle.txt"), UTF_8).strip();
        WindowHandle old = WindowHandle.parse(text);
        assertEquals(text, old.toString());
        try (Window owner = Window.register(temp.resolve("grid"));
                Window peer = Window.open(owner.handle())) {
            assertEquals(1000, peer.byteSize());
            byte[] bytes = new byte[992];
            peer.get(8, bytes, 0, bytes.length);
            assertArrayEquals(pattern(992), bytes);
            assertEquals(0x0102030405060708L, peer.getLongAcquire(0));
            assertThrows(WindowRevokedException.class, () -> Window.open(old.inDirectory(temp)));
        }
    }

    /** A mailbox of another boot opens empty, and a copy must not chance upon its original's inode number. */
    private Path inThisBoot(String kind, String file) throws IOException {
        UUID boot = UUID.fromString(
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
        byte[] slots = Files.readAllBytes(GOLDEN.resolve(kind).resolve(file));
        ByteBuffer.wrap(slots)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(BOOT_ID, boot.getMostSignificantBits())
                .putLong(BOOT_ID + Long.BYTES, boot.getLeastSignificantBits())
                .putLong(SLOTS_INODE, 0);
        Files.write(temp.resolve(file), slots);
        Files.copy(GOLDEN.resolve(kind).resolve("locks"), temp.resolve("locks"));
        return temp;
    }

    private static String describe(Message message) {
        assertArrayEquals(pattern(message.length()), message.toByteArray());
        return message.senderName() + " at " + message.position() + ": tag " + message.tag() + ", " + message.length()
                + " bytes" + (message.mayBeRepeat() ? ", repeat" : "");
    }

    private static byte[] pattern(int length) {
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[i] = (byte) (length + 7 * i);
        }
        return bytes;
    }
}
