package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest extends MailboxFixture {
    private static final List<String> FILES = List.of("bell", "locks", "slots");
    private static final Duration SECOND = Duration.ofSeconds(1);

    @Test
    void filesArePrivateByDefault() throws IOException {
        try (Selector selector = Selector.open()) {
            mailbox.receiver().prepareSelect(selector); // binds the bell
        }
        assertEquals("rwx------", permissions(box));
        for (String file : FILES) {
            assertEquals("rw-------", permissions(box.resolve(file)));
        }
    }

    @Test
    void aUnixGroupLetsItsMembersInAndNobodyElse() throws IOException {
        String[] member = user(61001, 61000);
        String[] stranger = user(61002, 61002);
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path shared = temp.resolve("parent/shared");
        try (Mailbox ours = Mailbox.open(shared, SMALL.withUnixGroup("61000"));
                Peer inside = new Peer(readableCopy(Peer.command(shared, member))).run("sender");
                Peer outside = new Peer(readableCopy(Peer.command(shared, stranger)))) {
            try (Receiver receiver = ours.receiver()) {
                assertEquals(List.of("hello"), Texts.awaitBell(receiver, () -> inside.run("send hello")));
            }
            inside.run("receiver").process.tell("select");
            inside.process.awaitLine("asleep");
            assertMentions(outside.ask("sender"), "permission denied");
        }
        assertFails(MailboxException.class, () -> Mailbox.open(box, SMALL.withUnixGroup("61000")), "not shared");
    }

    @Test
    void namesLiveInADirectoryOfTheUsersOwn() throws IOException {
        Path home = temp.resolve("home");
        ProcessBuilder command = Peer.command("orders");
        command.environment().put("PIGEONHOLE_DIR", home.toString());
        try (Peer peer = new Peer(command)) {
            assertEquals(home.resolve("orders").toString(), peer.ask("path"));
        }
        assertEquals("rwx------", permissions(home));

        assumeAllowed("root, to give a directory away", "chown 61001 " + home);
        try (Peer peer = new Peer(command)) {
            assertMentions(peer.ask("path"), "another user", "PIGEONHOLE_DIR");
        }
    }

    @Test
    void deleteRefusesAMailboxInUseAndRemovesOnlyItsOwnFiles() throws IOException {
        assertFails(MailboxBusyException.class, () -> Mailbox.delete(box), "in use");
        mailbox.close();
        try (Peer peer = new Peer(box).run("receiver")) {
            assertThrows(MailboxBusyException.class, () -> Mailbox.delete(box));
        }
        Path note = Files.writeString(box.resolve("note"), "mine");
        assertTrue(Mailbox.delete(box));
        assertArrayEquals(new String[] {"note"}, box.toFile().list());

        Files.delete(note);
        try (Mailbox fresh = Mailbox.open(box)) {
            assertNotEquals(mailbox.id(), fresh.id());
        }
        assertTrue(Mailbox.delete(box));
        assertFalse(Files.exists(box));
        assertFalse(Mailbox.delete(box));
    }

    @Test
    void aRefusedDeleteDoesNotLookLikeOneUnderWay() throws IOException {
        mailbox.close();
        try (Peer unused = new Peer(box).run("receiver");
                LockFile deleter = LockFile.open(box.resolve("locks"))) {
            assertFalse(deleter.deleteIfUnused(List.of()));
            assertThrows(MailboxBusyException.class, () -> Mailbox.delete(box));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void waitersThrowWithinASecondOnceTheDirectoryIsDeletedOrReplaced(boolean replaced) throws IOException {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withManualCommit());
        long position = sender.send(new byte[0]);
        fill(sender);
        Texts.drain(receiver);
        var asleep = new Background<>(() -> receiver.receive(IGNORE, Backoff.FOREVER));
        awaitSleeping();
        try (Child rm = Child.start(new ProcessBuilder("rm", "-r", box.toString()))) {
            rm.awaitSuccess();
        }
        if (replaced) {
            Mailbox.open(box, SMALL).close();
        }
        assertFails(MailboxException.class, asleep::join, "deleted");
        assertFails(MailboxException.class, () -> receiver.receive(IGNORE, SECOND), "deleted");
        assertFails(MailboxException.class, () -> sender.send(0, new byte[1], 0, 1, SECOND), "deleted");
        assertFails(MailboxException.class, () -> sender.awaitHandled(position, SECOND), "deleted");
        assertFails(MailboxException.class, () -> mailbox.receiver(SECOND), "deleted");
        assertFails(MailboxException.class, mailbox::sender, "deleted");
    }

    @Test
    void aCopyWithTheSameTimesIsNoticedInAMailboxThatHasLongBeenQuiet() {
        Receiver receiver = mailbox.receiver();
        assertEquals(0, receiver.receive(IGNORE, Duration.ofMillis(1800)));
        String swap = "mv box old && cp -a old box";
        try (Child shell = Child.start(new ProcessBuilder("sh", "-c", swap).directory(temp.toFile()))) {
            shell.awaitSuccess();
        }
        assertFails(MailboxException.class, () -> receiver.receive(IGNORE, SECOND), "replaced");
    }

    @Test
    void aReplacedLockFileIsRefusedAndACopyOfTheWholeOpens() throws IOException {
        Texts.send(mailbox.sender(), "kept");
        Files.delete(box.resolve("locks"));
        assertFails(MailboxException.class, () -> Mailbox.open(box), "locks was deleted", "copy");
        Path copy = Files.createDirectory(temp.resolve("copy"));
        Files.copy(box.resolve("slots"), copy.resolve("slots"));
        try (Mailbox copied = Mailbox.open(copy)) {
            assertEquals(List.of("kept"), Texts.drain(copied.receiver()));
        }
    }

    @Test
    void aFullFileSystemIsAnErrorAndThoseAttachedGoOn() throws IOException {
        Path disk = Files.createDirectory(temp.resolve("disk"));
        String mount = "mount -t tmpfs -o size=1500k none " + disk;
        assumeAllowed("a mount namespace", "unshare -m " + mount);
        List<String> command = new ArrayList<>(List.of("unshare", "-m", "sh", "-c", mount + " && exec \"$@\"", "sh"));
        command.addAll(Child.javaCommand(List.of(), Filler.class, disk));
        try (Child child = Child.start(new ProcessBuilder(command))) {
            assertMentions(child.awaitLine("slot: "), "1048576 bytes are needed and 0 are free");
            assertMentions(child.awaitLine("mailbox: "), "86016 bytes are needed and 0 are free");
            assertEquals("3000", child.awaitLine("received: "));
            child.awaitSuccess();
        }
    }

    static final class Filler {
        public static void main(String[] args) {
            Path disk = Path.of(args[0]);
            try (Mailbox mailbox = Mailbox.open(disk.resolve("box"))) {
                Sender sender = mailbox.sender();
                long free = disk.toFile().getUsableSpace();
                for (int i = 0; i < 20; i++) { // together they would not fit, and only a collection unmaps them
                    Mailbox.open(disk.resolve("passing")).close();
                    Mailbox.delete(disk.resolve("passing"));
                }
                System.gc();
                Await.until("all are unmapped", () -> disk.toFile().getUsableSpace() == free);
                assertThrows(IOException.class, () -> Files.write(disk.resolve("ballast"), new byte[2 << 20]));
                System.out.println("slot: " + assertThrows(MailboxException.class, mailbox::sender));
                System.out.println(
                        "mailbox: " + assertThrows(MailboxException.class, () -> Mailbox.open(disk.resolve("new"))));
                Receiver receiver = mailbox.receiver();
                int received = 0;
                for (int i = 0; i < 3000; i++) {
                    sender.send(new byte[1000]);
                    received += receiver.poll(IGNORE);
                }
                System.out.println("received: " + received);
            }
        }
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
