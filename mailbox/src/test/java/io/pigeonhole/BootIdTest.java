package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pigeonhole.internal.mailbox.MailboxDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BootIdTest extends MailboxFixture {
    private static final List<String> THREE = List.of("a", "b", "c");

    private Path memory;

    @BeforeEach
    void makeDirectoryInMemory() throws IOException {
        assumeTrue(Files.isDirectory(Path.of("/dev/shm")), "needs /dev/shm");
        memory = Files.createTempDirectory(Path.of("/dev/shm"), "pigeonhole-test-");
    }

    @AfterEach
    void removeDirectoryInMemory() {
        shell(temp, "rm -r " + memory);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHiddenBootIdLosesNothingEitherWay(boolean inMemory) {
        Path path = (inMemory ? memory : temp).resolve("hidden");
        String[] hidden = afterMounting("mount -t proc -o subset=pid proc /proc");
        try (Peer peer = new Peer(path, hidden)) {
            peer.run("sender", "send a", "send b", "send c", "close");
        }
        assertEquals(THREE, drain(path));
        assertTrue(Mailbox.delete(path));

        sendThree(path);
        try (Peer peer = new Peer(path, hidden).run("sender", "close")) {
            assertEquals(3, MailboxStatus.of(path).unreadMessages());
            assertEquals(THREE.toString(), peer.run("receiver").ask("receive 3"));
        }
    }

    @Test
    void anotherBootIdLosesNothingInMemory() throws IOException {
        sendThree(memory);
        changeBootId(memory);
        assertFalse(MailboxStatus.of(memory).isFromEarlierBoot());
        assertEquals(THREE, drain(memory));
    }

    @Test
    void aLivePeerShowsThatThereWasNoReboot() throws IOException {
        Texts.send(mailbox.sender(), "a", "b", "c");
        changeBootId(box);
        assertEquals(3, MailboxStatus.of(box).unreadMessages());
        assertEquals(THREE, drain(box));
    }

    @Test
    void onADiskTheOldFileIsKeptAndNamedIfItHasUnreadMessages() throws IOException {
        assumeTrue(!Files.getFileStore(temp).type().equals("tmpfs"), "needs a disk");
        mailbox.close();
        sendThree(box);
        changeBootId(box);
        Path kept = box.resolve("slots.kept-" + Long.toHexString(mailbox.id()));
        try (Peer peer = new Peer(box).run("sender", "close")) {
            assertMentions(peer.process.lines().toString(), "kept as " + kept, "/dev/shm");
        }
        Files.copy(kept, memory.resolve("slots"));
        assertEquals(THREE, drain(memory));

        changeBootId(box);
        assertEquals(List.of(), drain(box));
        assertEquals(3, box.toFile().list().length, "a file with nothing unread is not kept");
        assertTrue(Mailbox.delete(box));
        assertFalse(Files.exists(box));
    }

    private static void changeBootId(Path path) throws IOException {
        new MailboxDirectory(path).read().header().putBootId(new UUID(1, 2));
    }

    private static void sendThree(Path path) {
        try (Mailbox opened = Mailbox.open(path, SMALL)) {
            Texts.send(opened.sender(), "a", "b", "c");
        }
    }

    private static List<String> drain(Path path) {
        try (Mailbox opened = Mailbox.open(path)) {
            return Texts.drain(opened.receiver());
        }
    }
}
