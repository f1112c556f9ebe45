package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.contains;
import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.getText;
import static io.pigeonhole.window.Expect.putText;
import static io.pigeonhole.window.Peer.BLOCK_LONGS;
import static io.pigeonhole.window.Peer.namesIn;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Receiver;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WindowProcessesTest {
    private static final int BLOCK_BYTES = BLOCK_LONGS * Long.BYTES;
    private static final int BLOCKS = 2000;

    @TempDir
    Path directory;

    private Path file;

    @BeforeEach
    void name() {
        file = directory.resolve("grid");
    }

    @Test
    void aStoppedOwnerTakesNoPartAndStaysTheOwner() {
        try (Peer owner = new Peer()) {
            WindowHandle handle = owner.askHandle("allocate", file, 64);
            owner.ask("put", 8, "before");
            owner.process.signal("STOP");

            try (Window window = Window.open(handle)) {
                assertEquals("before", getText(window, 8, 6));
                putText(window, 8, "during");
                assertTrue(window.isLive());
                assertThrows(MailboxBusyException.class, () -> Window.register(file));
            }
            owner.process.signal("CONT");
            assertEquals("during", owner.ask("get", 8, 6));
        }
    }

    @Test
    void aKilledOwnerIsNoticedWithoutAnyCallAndItsDataStays() {
        try (Peer owner = new Peer();
                Window window = Window.open(owner.askHandle("allocate", file, 64))) {
            putText(window, 0, "kept");
            assertTrue(isWatching());
            owner.process.kill();

            Await.until("nobody is left to watch", () -> !isWatching());
            error(WindowRevokedException.class, "has died", () -> putText(window, 0, "lost"));
            error(WindowRevokedException.class, "has died", () -> Window.open(window.handle()));
            try (Window heir = Window.register(file)) {
                assertEquals("kept", getText(heir, 0, 4));
            }
        }
    }

    @Test
    void aKilledOwnersPeersAreCutOffBeforeItsHeirBegins() {
        try (Peer owner = new Peer();
                Window window = Window.open(owner.askHandle("allocate", file, 64))) {
            owner.process.kill();
            try (Window heir = Window.register(file)) {
                error(WindowRevokedException.class, "stale", () -> window.putLongRelease(0, 1));
                assertEquals(0, heir.getLongAcquire(0));
            }
        }
    }

    @Test
    void aKilledOwnersWindowCanBeDeleted() throws IOException {
        try (Peer owner = new Peer();
                Window window = Window.open(owner.askHandle("allocate", file, 64))) {
            owner.process.kill();

            assertTrue(Window.delete(file));
            error(WindowRevokedException.class, "was revoked", () -> window.putLongRelease(0, 1));
            assertEquals(List.of(), namesIn(directory));
        }
    }

    @Test
    void theWatcherLivesOnlyWhileAPeerIsOpen() {
        try (Window owner = Window.allocate(file, 8)) {
            for (int round = 0; round < 2; round++) {
                Await.until("the watcher ends", () -> !isWatching());
                try (Window unused = Window.open(owner.handle())) {
                    assertTrue(isWatching());
                }
            }
        }
    }

    @Test
    void theOwnerKeepsItsLockWhateverElseItsProcessDoesWithTheWindow() {
        try (Peer peer = new Peer();
                Window owner = Window.allocate(file, 64)) {
            Window.open(owner.handle()).close();
            assertThrows(MailboxBusyException.class, () -> Window.register(file));
            assertThrows(MailboxException.class, () -> Window.register(directory.resolve("grid.window-locks")));

            assertEquals(owner.handle(), peer.askHandle("open", owner.handle()));
            contains("MailboxBusyException", peer.ask("register", file));
        }
    }

    @Test
    void anOwnerThatLostItsLockLearnsOfItsSuccessor() {
        try (Peer careless = new Peer()) {
            careless.askHandle("allocate", file, 64);
            careless.ask("read", directory.resolve("grid.window-locks"));

            try (Window successor = Window.register(file)) {
                contains("lost its lock", careless.ask("put", 0, "x"));
                careless.ask("close");
                assertEquals(0, successor.getLongAcquire(0));
            }
        }
    }

    @Test
    void whoeverSeesTheMessageSeesTheData() {
        Path mailboxPath = directory.resolve("mailbox");
        try (Peer writer = new Peer();
                Window window = Window.allocate(file, (long) BLOCKS * BLOCK_BYTES);
                Mailbox mailbox = Mailbox.open(mailboxPath);
                Receiver receiver = mailbox.receiver()) {
            writer.askHandle("open", window.handle());
            writer.begin("notify", mailboxPath, BLOCKS);
            for (int seen = 0; seen < BLOCKS; ) {
                int count = receiver.receive(m -> assertBlock(window, m.tag(), m.tag() + 1L), Await.PATIENCE);
                assertNotEquals(0, count);
                seen += count;
            }
            assertEquals("ok", writer.answer());
        }
    }

    @Test
    void whoeverSeesTheFlagSeesTheData() {
        try (Peer writer = new Peer();
                Window window = Window.allocate(file, (BLOCKS + 1L) * BLOCK_BYTES)) {
            writer.askHandle("open", window.handle());
            writer.begin("flag", BLOCKS);
            Await.until("the last block is flagged", () -> {
                long flag = window.getLongAcquire(0);
                if (flag > 0) {
                    assertBlock(window, flag, flag);
                }
                return flag == BLOCKS;
            });
        }
    }

    @Test
    void atomicsFromSeveralProcessesLoseNothing() {
        int each = 1_000_000;
        long total = 3L * each;
        try (Peer first = new Peer();
                Peer second = new Peer();
                Peer third = new Peer();
                Window window = Window.allocate(file, 24)) {
            List<Peer> peers = List.of(first, second, third);
            for (Peer peer : peers) {
                peer.askHandle("open", window.handle());
                peer.begin("count", each);
            }
            window.putLongRelease(0, 1);

            long tickets = peers.stream()
                    .mapToLong(peer -> Long.parseLong(peer.answer()))
                    .sum();
            assertEquals(total, window.getLongAcquire(8));
            assertEquals(total, window.getLongAcquire(16));
            assertEquals(total * (total - 1) / 2, tickets);
        }
    }

    @Test
    void aPutThatRacesTheOwnersCloseIsWholeOrRefused() {
        try (Peer writer = new Peer()) {
            for (int round = 0; round < 20; round++) {
                try (Window window = Window.allocate(file, BLOCK_BYTES)) {
                    writer.askHandle("open", window.handle());
                    writer.begin("hammer");
                    Await.until("a put lands", () -> window.getLongAcquire(0) > 0);
                }
                long lastSuccess = Long.parseLong(writer.answer());
                try (Window window = Window.register(file)) {
                    assertBlock(window, 0, lastSuccess);
                }
                Window.delete(file);
            }
        }
    }

    private static void assertBlock(Window window, long block, long value) {
        long[] expected = new long[BLOCK_LONGS];
        long[] stored = new long[BLOCK_LONGS];
        Arrays.fill(expected, value);
        window.get(block * BLOCK_BYTES, stored, 0, BLOCK_LONGS);
        assertArrayEquals(expected, stored);
    }

    private static boolean isWatching() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().equals("pigeonhole-patrol"));
    }
}
