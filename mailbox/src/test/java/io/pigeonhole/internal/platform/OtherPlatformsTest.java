package io.pigeonhole.internal.platform;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the library on this machine's files, by the rules of other systems. */
class OtherPlatformsTest {
    private final Platform real = Host.platform();

    @TempDir
    Path temp;

    private Path orders;
    private Path trash;

    /** While it is set, no file with contents can be deleted, as Windows refuses for one that is mapped. */
    private boolean mapped = true;

    @BeforeEach
    void standInForWindows() {
        orders = temp.resolve("orders");
        trash = temp.resolve("pigeonhole.deleted");
        Host.use(new WindowsPlatform(temp, file -> {
            if (mapped && Files.size(file) > 0) {
                throw new AccessDeniedException(file.toString());
            }
            Files.deleteIfExists(file);
        }));
    }

    @AfterEach
    void restore() {
        Host.use(real);
    }

    @Test
    void aMappedFileFreesItsNameAtOnceAndGoesLater() throws IOException {
        long id = create(orders);
        assertTrue(Mailbox.delete(orders));
        assertFalse(Files.exists(orders));
        assertEquals(1, list(trash).size());

        assertNotEquals(id, create(orders));
        assertEquals(1, list(trash).size());

        mapped = false;
        create(temp.resolve("another"));
        assertEquals(List.of(), list(trash));
    }

    @Test
    void aMappedFileThatCannotReachTheTrashWaitsWhereItWas() throws IOException {
        Files.createFile(trash);
        long id = create(orders);
        assertTrue(Mailbox.delete(orders));
        assertEquals(1, list(orders).size());
        assertNotEquals(id, create(orders));

        mapped = false;
        assertTrue(Mailbox.delete(orders));
        assertFalse(Files.exists(orders));
    }

    @Test
    void aFileIsToldFromItsReplacementWithoutAnInode() throws IOException {
        Path file = Files.createFile(temp.resolve("file"));
        Object key = Host.platform().keyOf(file);
        assertSame(key, Host.platform().keyOf(temp.resolve("./file")));
        Files.delete(file);
        assertNull(Host.platform().keyOf(file));
        assertNotEquals(key, Host.platform().keyOf(Files.createFile(file)));
    }

    @Test
    void aReceiverNapsWhereThereIsNoBell() throws Exception {
        try (Mailbox mailbox = Mailbox.open(orders)) {
            Receiver receiver = mailbox.receiver();
            List<String> texts = new ArrayList<>();
            FutureTask<Integer> receiving = new FutureTask<>(() ->
                    receiver.receive(message -> texts.add(new String(message.toByteArray(), UTF_8)), Await.PATIENCE));
            Thread thread = new Thread(receiving);
            thread.start();
            Await.until("the receiver naps", () -> thread.getState() == Thread.State.TIMED_WAITING);
            mailbox.sender().send("wake up".getBytes(UTF_8));
            assertEquals(1, receiving.get());
            assertEquals(List.of("wake up"), texts);
            assertEquals(List.of("locks", "slots"), list(orders));
        }
    }

    @Test
    void aUnixGroupIsRefusedInWords() {
        MailboxOptions shared = MailboxOptions.defaults().withUnixGroup("staff");
        String said = assertThrows(MailboxException.class, () -> Mailbox.open(orders, shared))
                .getMessage();
        assertTrue(said.contains("has no Unix groups"), said);
        assertFalse(Files.exists(orders));
    }

    @ParameterizedTest
    @ValueSource(strings = {"..\\orders", "C:orders", "orders?", "orders.", "orders ", "nul", "COM1.txt"})
    void aNameThatWindowsWouldMisreadIsRefusedInWords(String name) {
        String said = assertThrows(IllegalArgumentException.class, () -> Mailbox.pathOf(name))
                .getMessage();
        assertTrue(said.contains("on Windows"), said);
        assertNull(Host.platform().faultOfName("console.orders"));
    }

    @Test
    void withoutProcAndDevShmAsOnMacOsMessagesOutlastTheirProcesses() throws IOException {
        Host.use(new UnixPlatform(temp.resolve("no-proc"), temp.resolve("no-shm"), temp));
        Path directory = Host.platform().defaultDirectory();
        assertEquals(temp, directory.getParent());
        Path named = directory.resolve("orders");
        create(named);
        try (Mailbox mailbox = Mailbox.open(named)) {
            assertEquals(1, mailbox.receiver().poll(message -> {}));
        }
    }

    private static long create(Path path) {
        try (Mailbox mailbox = Mailbox.open(path)) {
            mailbox.sender().send(new byte[1]);
            return mailbox.id();
        }
    }

    private static List<String> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
