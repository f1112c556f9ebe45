package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.group.Group;
import io.pigeonhole.group.Reduction;
import io.pigeonhole.testing.Child;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Space, mappings and threads. Each case runs in a JVM with a small file system of its own. */
class FileResourcesTest extends MailboxFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {"deletedMailboxes", "closedGroup", "fullForCollectives", "holes", "manyWindows", "openWindows"})
    void runs(String name) throws IOException {
        Path disk = Files.createDirectory(temp.resolve("disk"));
        ProcessBuilder java = java(afterMounting("mount -t tmpfs -o size=32m none " + disk), Cases.class, name, disk);
        java.command()
                .addAll(
                        java.command().indexOf("-cp"),
                        List.of("-Xms4g", "-Xmx4g", "-Xmn3g", "--add-opens=java.base/java.lang=ALL-UNNAMED"));
        try (Child child = Child.start(java)) {
            child.awaitSuccess();
        }
    }

    @Test
    void aDeleteSparesWhatALinkAViewOrAnUnseenPeerStillReads() throws IOException {
        Texts.send(mailbox.sender(), "unseen");
        Receiver receiver = mailbox.receiver();
        Files.delete(box.resolve("locks"));
        assertTrue(Mailbox.delete(box));
        assertEquals(List.of("unseen"), Texts.drain(receiver));

        try (Mailbox linked = Mailbox.open(box)) {
            Texts.send(linked.sender(), "linked");
        }
        shell(temp, "cp -al box backup");
        assertTrue(Mailbox.delete(box));
        assertEquals(1, MailboxStatus.of(temp.resolve("backup")).unreadMessages());

        ByteBuffer view;
        try (Window window = Window.allocate(temp.resolve("grid"), 1 << 16)) {
            view = window.view(1 << 15, 8).putLong(0, 42);
        }
        assertTrue(Window.delete(temp.resolve("grid")));
        assertEquals(42, view.getLong(0));
    }

    static final class Cases {
        public static void main(String[] args) throws ReflectiveOperationException {
            Cases.class.getMethod(args[0], Path.class).invoke(null, Path.of(args[1]));
        }

        public static void fullForCollectives(Path disk) throws IOException {
            try (Group group = Group.join(disk.resolve("group"), 0, 1)) {
                Path filler = disk.resolve("filler");
                assertThrows(IOException.class, () -> Files.write(filler, new byte[32 << 20]));
                String refusal = assertThrows(MailboxException.class, () -> group.split(0, 0))
                        .getMessage();
                assertTrue(refusal.contains("free some space"), refusal);
                group.allReduce(new long[100_000], Reduction.SUM);

                Files.delete(filler);
                long before = used(disk);
                Group part = group.split(0, 0);
                part.close();
                assertTrue(used(disk) <= before + 4096, "only the first page of " + part + " stays");
            }
        }

        public static void deletedMailboxes(Path disk) {
            List<Sender> stillMapped = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                try (Mailbox mailbox = Mailbox.open(disk.resolve("box"))) {
                    stillMapped.add(mailbox.sender());
                }
                Mailbox.delete(disk.resolve("box"));
            }
            assertEquals(stillMapped.size() * 4096L, used(disk), "only the first page of each stays");
            assertTrue(stillMapped.stream().allMatch(Sender::isClosed));
        }

        public static void closedGroup(Path disk) {
            try (Group group = Group.join(disk.resolve("job"), 0, 1)) {
                long before = used(disk);
                group.freeWindows(group.allocateWindows(8 << 20));
                assertTrue(used(disk) - before <= 2 * 4096, used(disk) - before + " bytes of windows are still taken");
            }
            assertTrue(used(disk) <= 5 * 4096, used(disk) + " bytes are still taken"); // a page of each mapped file
        }

        public static void holes(Path disk) throws IOException {
            try (Mailbox mailbox = Mailbox.open(disk.resolve("box"))) {
                Texts.send(mailbox.sender(), "copied");
            }
            shell(disk, "cp -r --sparse=always box copy");
            fillUp(disk);
            assertFails(
                    MailboxException.class,
                    () -> Mailbox.open(disk.resolve("copy")),
                    "bytes are needed and 0 are free");
            assertFails(MailboxException.class, () -> MailboxStatus.of(disk.resolve("copy")), "and 0 are free");
            Files.delete(disk.resolve("ballast"));
            try (Mailbox copy = Mailbox.open(disk.resolve("copy"))) {
                fillUp(disk);
                Receiver receiver = copy.receiver();
                assertEquals(List.of("copied"), Texts.drain(receiver));
                Sender sender = copy.sender();
                for (int i = 0; i < 3000; i++) {
                    sender.send(new byte[1000]);
                    assertEquals(1, receiver.poll(IGNORE));
                }
            }
        }

        public static void manyWindows(Path disk) throws IOException {
            Path file = disk.resolve("grid");
            for (int i = 1; i <= Integer.getInteger("windows", 4000); i++) {
                Files.write(file, new byte[8]);
                Window.register(file).close();
                Window.delete(file);
                if (i % 1000 == 0) {
                    long mappings =
                            Files.readAllLines(Path.of("/proc/self/maps")).size();
                    assertTrue(mappings < 6000, mappings + " mappings after " + i + " windows");
                }
            }
        }

        /** The JVM starts a thread for each shutdown hook. */
        public static void openWindows(Path disk) throws ReflectiveOperationException {
            for (int i = 0; i < 1000; i++) {
                Window.allocate(disk.resolve("grid" + i), 8);
            }
            var hooks = Class.forName("java.lang.ApplicationShutdownHooks").getDeclaredField("hooks");
            hooks.setAccessible(true);
            assertEquals(1, ((Map<?, ?>) hooks.get(null)).size());
        }

        private static void fillUp(Path disk) {
            assertThrows(IOException.class, () -> Files.write(disk.resolve("ballast"), new byte[33 << 20]));
        }

        private static long used(Path disk) {
            return disk.toFile().getTotalSpace() - disk.toFile().getUsableSpace();
        }
    }
}
