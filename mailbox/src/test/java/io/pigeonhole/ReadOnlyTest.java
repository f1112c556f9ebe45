package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.pigeonhole.group.Group;
import io.pigeonhole.testing.Child;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyTest extends MailboxFixture {
    @Test
    void aLookWorksOnAReadOnlyMount() {
        assertLookWorks(java(afterMounting("mount --bind -o ro " + box + " " + box), Looker.class, box));
    }

    @Test
    void aLookNeedsOnlyReadPermissionAndARefusalNamesTheOwnerAndMode() throws IOException {
        shell(temp, "chmod 755 .");
        ProcessBuilder stranger = readableCopy(java(user(61002, 61002), Looker.class, "box"));
        stranger.environment().put("PIGEONHOLE_DIR", temp.toString());
        try (Child child = Child.start(stranger)) {
            assertMentions(
                    child.awaitLine("= "), "permission denied", box + " belongs to root:root with mode rwx------");
        }
        shell(temp, "chmod -R a+rX box");
        assertLookWorks(stranger);
    }

    @Test
    void aLookByNameCreatesNothing() {
        ProcessBuilder looker = java(new String[0], Looker.class, "orders");
        looker.environment().put("PIGEONHOLE_DIR", temp.resolve("home").toString());
        try (Child child = Child.start(looker)) {
            assertMentions(child.awaitLine("= "), "there is no mailbox");
        }
        assertFalse(Files.exists(temp.resolve("home")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mailbox", "window", "group"})
    void whatIsCreatedUnderANamesPathStillRefusesAnotherUsersDirectory(String kind) {
        String[] unused = user(61002, 61002); // skips unless this is root
        shell(temp, "mkdir -m 777 home && chown 61002 home");
        ProcessBuilder creator = java(new String[0], Creator.class, kind);
        creator.environment().put("PIGEONHOLE_DIR", temp.resolve("home").toString());
        try (Child child = Child.start(creator)) {
            child.awaitSuccess();
        }
        assertEquals(0, temp.resolve("home").toFile().list().length);
    }

    static final class Creator {
        public static void main(String[] args) {
            Path path = Mailbox.pathOf("job").resolve("part");
            assertFails(MailboxException.class, () -> create(args[0], path), "belongs to another user");
        }

        private static void create(String kind, Path path) {
            switch (kind) {
                case "mailbox" -> Mailbox.open(path).close();
                case "window" -> Window.allocate(path, 8).close();
                default -> Group.join(path, 0, 1).close();
            }
        }
    }

    @Test
    void aPeekAtADeletedMailboxThrows() {
        Texts.send(mailbox.sender(), "hello");
        mailbox.close();
        Stream<UnreadMessage> peek = MailboxStatus.of(box).slots().get(0).peek(10);
        Mailbox.delete(box);
        assertFails(MailboxException.class, peek::toList, "deleted");
    }

    private void assertLookWorks(ProcessBuilder looker) {
        Texts.send(mailbox.sender(), "hello");
        mailbox.receiver();
        try (Child child = Child.start(looker)) {
            assertEquals("AWAKE ALIVE 1", child.awaitLine("= "));
        }
    }

    static final class Looker {
        public static void main(String[] args) {
            try {
                MailboxStatus status =
                        MailboxStatus.of(args[0].contains("/") ? Path.of(args[0]) : Mailbox.pathOf(args[0]));
                SlotStatus slot = status.slots().get(0);
                System.out.println("= " + status.receiverState() + " " + slot.senderState() + " "
                        + slot.peek(10).toList().size());
            } catch (MailboxException e) {
                System.out.println("= " + e.getMessage());
            }
        }
    }
}
