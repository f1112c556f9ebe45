package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest extends MailboxFixture {
    @Test
    void aMessageTooLargeNamesTheOptionThatRaisesTheLimit() {
        Sender sender = mailbox.sender();
        assertFails(
                IllegalArgumentException.class,
                () -> sender.send(new byte[1025]),
                "1025",
                "1024",
                "withSlotBytes(8192)");
        assertFails(IllegalArgumentException.class, () -> sender.tryClaim(0, 2048), "withSlotBytes(8192)");
        assertFails(IllegalArgumentException.class, () -> sender.tryClaim(0, Integer.MAX_VALUE), "split");
        assertFails(IllegalArgumentException.class, () -> sender.tryClaim(0, -1), "-1");
        assertThrows(IndexOutOfBoundsException.class, () -> sender.trySend(0, new byte[4], 1, 4));
        assertFails(NullPointerException.class, () -> sender.trySend(0, (byte[]) null, 0, 16), "source");
        Texts.send(sender, "fine");
        assertEquals(List.of("fine"), Texts.drain(mailbox.receiver()));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1 << 24})
    void aTagOutOfRange(int tag) {
        Sender sender = mailbox.sender();
        Texts.send(sender, "fine");
        assertFails(IllegalArgumentException.class, () -> sender.tryClaim(tag, 0), "" + tag, "16777215");
        assertFails(IllegalArgumentException.class, () -> sender.trySend(tag, new byte[32], 0, 32), "" + tag);
        assertEquals(List.of("fine"), Texts.drain(mailbox.receiver()));
    }

    @Test
    void aJvmOf32BitsIsRefused() {
        List<String> command = Child.javaCommand(List.of("-Dsun.arch.data.model=32"), Peer.Main.class, box);
        try (Child narrow = Child.start(new ProcessBuilder(command))) {
            narrow.tell("receiver");
            assertMentions(narrow.awaitLine("= "), "MailboxException", "use a 64-bit one");
        }
    }

    @Test
    void aFullSlotRefusesAndOverwritesNothing() {
        Sender sender = mailbox.sender();
        int sent = fill(sender);
        assertNull(sender.tryClaim(0, 0));
        assertFails(IllegalArgumentException.class, () -> sender.isHandled(Sender.FULL), "-1");
        assertEquals(sent, Texts.drain(mailbox.receiver()).size());
    }

    @Test
    void noFreeSlot() {
        Sender first = mailbox.sender();
        for (int i = 1; i < 4; i++) {
            mailbox.sender();
        }
        assertFails(MailboxBusyException.class, () -> mailbox.sender("late"), "4 slots", "withSenders");
        first.close();
        assertEquals(0, mailbox.sender("late").slot());
    }

    @Test
    void aSecondReceiverOrASecondHolderOfAName() {
        try (Peer peer = new Peer(box).run("receiver", "sender gateway")) {
            assertFails(
                    MailboxBusyException.class, mailbox::receiver, "pid " + peer.process.pid(), "receiver(Duration)");
            assertFails(MailboxBusyException.class, () -> mailbox.sender("gateway"), "'gateway'");
        }
        mailbox.receiver();
        assertThrows(MailboxBusyException.class, mailbox::receiver);
    }

    @Test
    void badNames() {
        assertFails(IllegalArgumentException.class, () -> Mailbox.open("a/b"), "a/b", "slash");
        for (String name : List.of("", " ", ".", "..", "a\0b", "x".repeat(256))) {
            assertThrows(IllegalArgumentException.class, () -> Mailbox.open(name));
        }
        assertFails(IllegalArgumentException.class, () -> mailbox.sender("é".repeat(49)), "98", "96");
        assertFails(IllegalArgumentException.class, () -> mailbox.sender(""), "empty");
        assertFails(IllegalArgumentException.class, () -> mailbox.sender("\ud800"), "surrogate");
        assertEquals("é".repeat(48), mailbox.sender("é".repeat(48)).name());
    }

    @Test
    void badOptions() {
        assertFails(IllegalArgumentException.class, () -> SMALL.withSenders(1025), "1025", "1024");
        assertFails(IllegalArgumentException.class, () -> SMALL.withSlotBytes(5000), "5000", "power of two");
        assertFails(
                MailboxException.class, () -> Mailbox.open(box, SMALL.withSenders(32)), "4 senders", "withSenders(32)");
        assertFails(IllegalArgumentException.class, () -> Mailbox.open(box, SMALL.withUnixGroup("no-such")), "no-such");
        try (Mailbox unstated = Mailbox.open(box)) {
            assertEquals(SMALL, unstated.options());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"notes.txt", "slots", "locks", "bell"})
    void aDirectoryThatHoldsSomethingElseIsLeftAsItWas(String name) throws IOException {
        Path directory = Files.createDirectory(temp.resolve("other"));
        Path file = Files.writeString(directory.resolve(name), "precious ".repeat(1000));
        assertFails(MailboxException.class, () -> Mailbox.open(directory), name, "not a mailbox");
        assertFails(MailboxException.class, () -> Mailbox.delete(directory), name, "not a mailbox");
        assertFails(MailboxException.class, () -> Mailbox.open(file), "in the way");
        assertArrayEquals(new String[] {name}, directory.toFile().list());
        assertEquals("precious ".repeat(1000), Files.readString(file));
    }

    @Test
    void callsAfterClose() {
        Sender sender = mailbox.sender();
        Receiver receiver = mailbox.receiver();
        mailbox.close();
        assertFails(IllegalStateException.class, () -> sender.send(new byte[1]), "closed");
        assertFails(IllegalStateException.class, sender::hasReceiver, "closed");
        assertFails(IllegalStateException.class, () -> receiver.poll(IGNORE), "closed");
        assertFails(IllegalStateException.class, mailbox::sender, "closed");
        assertFails(IllegalStateException.class, mailbox::receiver, "closed");
        assertTrue(sender.isClosed() && receiver.isClosed());
        receiver.wakeup();
        sender.close();
    }

    @Test
    void aPollFromInsideAHandler() {
        Texts.send(mailbox.sender(), "kept");
        Receiver receiver = mailbox.receiver();
        assertFails(IllegalStateException.class, () -> receiver.poll(m -> receiver.poll(IGNORE)), "inside a handler");
        assertEquals(List.of("kept"), Texts.drain(receiver));
    }

    @Test
    void aSendOrALongCommitDuringAClaim() {
        Sender sender = mailbox.sender();
        try (Claim claim = sender.tryClaim(0, 1)) {
            assertFails(IllegalStateException.class, () -> sender.send(new byte[1]), "open claim");
            assertFails(IllegalArgumentException.class, () -> claim.commit(2), "2", "1 bytes");
            claim.putByte(0, (byte) 'x').commit(1);
        }
        assertEquals(List.of("x"), Texts.drain(mailbox.receiver()));
    }
}
