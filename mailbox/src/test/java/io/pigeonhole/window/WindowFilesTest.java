package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.contains;
import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.getText;
import static io.pigeonhole.window.Expect.putText;
import static io.pigeonhole.window.Expect.setLength;
import static io.pigeonhole.window.Peer.namesIn;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.window.OpenWindow;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowFilesTest {
    private static final List<String> ALL = List.of("grid", "grid.window-locks", "grid.window-state");

    @TempDir
    Path directory;

    private Path file;
    private Path state;
    private Path locks;

    @BeforeEach
    void name() throws IOException {
        directory = directory.toRealPath();
        file = directory.resolve("grid");
        state = directory.resolve("grid.window-state");
        locks = directory.resolve("grid.window-locks");
    }

    @Test
    void theDataOutlivesItsOwnerAndIsExposedAgainUnderANewHandle() throws IOException {
        Window first = Window.allocate(file, 100);
        try (Window stale = Window.open(first.handle())) {
            putText(first, 95, "hello");
            first.close();
            assertEquals(ALL, namesIn(directory));

            try (Window second = Window.register(file)) {
                first.close();
                assertEquals(100, second.byteSize());
                assertEquals("hello", getText(second, 95, 5));
                assertNotEquals(first.handle(), second.handle());
                error(WindowRevokedException.class, "stale", () -> putText(stale, 95, "wrong"));
                error(WindowRevokedException.class, "stale", () -> Window.open(first.handle()));
            }
        }
    }

    @Test
    void aFileIsRegisteredAsItIs() throws IOException {
        Files.writeString(file, "some text");
        try (Window window = Window.register(file)) {
            putText(window, 5, "data");
        }
        assertEquals("some data", Files.readString(file));
    }

    @Test
    void allocatingNeverReplacesAFile() throws IOException {
        Files.writeString(file, "precious");

        error(MailboxException.class, "Window.register", () -> Window.allocate(file, 8));
        assertEquals("precious", Files.readString(file));
        assertEquals(List.of("grid"), namesIn(directory));
    }

    @Test
    void aWindowHasOneOwnerByWhateverPath() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);
        try (Window owner = Window.allocate(file, 8)) {
            error(MailboxBusyException.class, "live owner", () -> Window.register(file));
            error(MailboxBusyException.class, "live owner", () -> Window.register(link));
            error(MailboxBusyException.class, "live owner", () -> Window.delete(file));
            try (Window peer = Window.open(owner.handle())) {
                assertTrue(peer.isLive());
            }
        }
    }

    @Test
    void deletingLeavesNothingAndFreesThePathEvenUnderAPeer() throws IOException {
        Window owner = Window.allocate(file, 8);
        try (Window peer = Window.open(owner.handle())) {
            owner.putLongRelease(0, 7);
            owner.close();

            assertTrue(Window.delete(file));
            assertEquals(List.of(), namesIn(directory));
            assertFalse(Window.delete(file));
            assertFalse(Window.delete(directory.resolve("missing/grid")));
            error(WindowRevokedException.class, "no window at", () -> Window.open(owner.handle()));
            try (Window next = Window.allocate(file, 8)) {
                assertThrows(WindowRevokedException.class, () -> peer.putLongRelease(0, 1));
                assertEquals(0, next.getLongAcquire(0));
            }
        }
    }

    @Test
    void deletingSparesAFileThatWasNeverAWindow() throws IOException {
        Files.writeString(file, "precious");

        error(MailboxException.class, "not a window", () -> Window.delete(file));
        assertEquals(List.of("grid"), namesIn(directory));
    }

    @Test
    void whatACrashDuringAllocationLeavesIsClearedUp() throws IOException {
        for (int stateBytes : new int[] {0, 4096}) {
            Files.createFile(locks);
            Files.write(state, new byte[stateBytes]);
            Files.writeString(directory.resolve("grid.window-draft"), "half");

            try (Window window = Window.allocate(file, 8)) {
                assertEquals(0, window.getLongAcquire(0));
                assertEquals(ALL, namesIn(directory));
            }
            Window.delete(file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"grid.window-state", "grid.window-locks"})
    void aStrangerBesideTheFileIsLeftAlone(String name) throws IOException {
        Files.writeString(file, "data");
        Path stranger = Files.writeString(directory.resolve(name), "precious");

        error(MailboxException.class, "move it away", () -> Window.register(file));
        error(MailboxException.class, "move it away", () -> Window.delete(file));
        assertEquals("precious", Files.readString(stranger));

        Files.delete(stranger);
        try (Window window = Window.register(file)) {
            assertEquals("data", getText(window, 0, 4));
        }
    }

    @Test
    void whatCannotBeAWindowIsRefusedWithoutLitter() throws IOException {
        Path folder = Files.createDirectory(directory.resolve("folder"));

        error(MailboxException.class, "does not exist", () -> Window.register(file));
        error(MailboxException.class, "not a regular file", () -> Window.register(folder));
        error(MailboxException.class, "is a directory", () -> Window.register(Path.of("/")));
        error(MailboxException.class, "their own files", () -> Window.allocate(locks, 8));
        error(MailboxException.class, "too long", () -> Window.allocate(directory.resolve("x".repeat(250)), 8));
        error(IllegalArgumentException.class, "not -1", () -> Window.allocate(file, -1));
        error(IllegalArgumentException.class, "from 0 to", () -> Window.allocate(file, OpenWindow.MAX_BYTES + 1));
        assertEquals(List.of("folder"), namesIn(directory));
    }

    @Test
    void anEmptyWindowTakesEmptyRanges() {
        try (Window owner = Window.allocate(file, 0);
                Window peer = Window.open(owner.handle())) {
            peer.put(0, new double[0], 0, 0);
            assertEquals(0, peer.view(0, 0).capacity());
            assertThrows(IndexOutOfBoundsException.class, () -> putText(peer, 0, "x"));
        }
    }

    @Test
    void filesArePrivateUnlessAGroupMayWriteTheData() throws IOException {
        Path nested = directory.resolve("new/grid");
        Window.allocate(nested, 8).close();
        assertEquals("rwx------", permissions(nested.getParent()));
        for (String name : ALL) {
            assertEquals("rw-------", permissions(nested.resolveSibling(name)));
        }

        Files.setPosixFilePermissions(Files.createFile(file), PosixFilePermissions.fromString("rw-r--r--"));
        Window.register(file).close();
        assertEquals(List.of("rw-r--r--", "rw-------"), List.of(permissions(file), permissions(state)));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-r--"));
        Window.register(file).close();
        assertEquals(List.of("rw-rw----", "rw-rw----"), List.of(permissions(state), permissions(locks)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"delete", "replace", "truncate", "delete the state"})
    void aPeerNoticesThatTheFilesAreGone(String harm) throws IOException {
        try (Window owner = Window.allocate(file, 100);
                Window peer = Window.open(owner.handle())) {
            switch (harm) {
                case "delete" -> Files.delete(file);
                case "truncate" -> setLength(file, 50);
                case "replace" -> {
                    Files.delete(file);
                    Files.write(file, new byte[100]);
                }
                default -> Files.delete(state);
            }

            assertFalse(peer.isLive());
            error(WindowRevokedException.class, "deleted, replaced or truncated", () -> putText(peer, 0, "x"));
            assertThrows(MailboxException.class, () -> Window.open(owner.handle()));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOwnerLearnsThatItsDirectoryWasRenamed(boolean fromAPeer) throws IOException {
        try (Window owner = Window.allocate(directory.resolve("old/grid"), 8);
                Window looker = fromAPeer ? Window.open(owner.handle()) : owner) {
            owner.putLongRelease(0, 7);
            Files.move(directory.resolve("old"), directory.resolve("new"));

            assertFalse(looker.isLive());
            error(WindowRevokedException.class, "renamed", () -> owner.putLongRelease(0, 8));
        }
        try (Window moved = Window.register(directory.resolve("new/grid"))) {
            assertEquals(7, moved.getLongAcquire(0));
        }
    }

    /** A peer in another language, or a view that release 1.0 handed out, holds no lock and leaves no mark. */
    @Test
    void deletingSparesTheContentsForAMappingThatNobodyKnowsOf() throws IOException {
        ByteBuffer unknown;
        try (Window owner = Window.allocate(file, 1 << 16);
                FileChannel channel = FileChannel.open(file)) {
            owner.put(1 << 15, new byte[] {42}, 0, 1);
            unknown = channel.map(FileChannel.MapMode.READ_ONLY, 0, 1 << 16);
        }
        assertTrue(Window.delete(file));
        assertEquals(42, unknown.get(1 << 15));
    }

    @Test
    void aCopyOfALiveWindowIsNotThatWindow() throws IOException {
        Path copy = Files.createDirectory(directory.resolve("copy"));
        try (Window owner = Window.allocate(file, 8)) {
            owner.putLongRelease(0, 7);
            Files.copy(file, copy.resolve("grid"));
            Files.copy(state, copy.resolve("grid.window-state"));
            Files.createFile(copy.resolve("grid.window-locks"));

            error(
                    WindowRevokedException.class,
                    "no live owner",
                    () -> Window.open(owner.handle().inDirectory(copy)));
            try (Window restored = Window.register(copy.resolve("grid"))) {
                assertEquals(7, restored.getLongAcquire(0));
                assertTrue(owner.isLive());
            }
        }
    }

    @Test
    void anInterruptBreaksNothingAndStaysSet() {
        Thread.currentThread().interrupt();
        try {
            Window.allocate(file, 8).close();
            try (Window owner = Window.register(file);
                    Window peer = Window.open(owner.handle())) {
                assertTrue(peer.isLive());
            }
            assertTrue(Window.delete(file));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void rivalsThatAllocateAndDeleteNeverOwnAtOnce() throws Exception {
        AtomicInteger owners = new AtomicInteger();
        List<FutureTask<Void>> rivals = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            rivals.add(new FutureTask<>(() -> ownRepeatedly(owners), null));
            new Thread(rivals.get(i)).start();
        }
        for (FutureTask<Void> rival : rivals) {
            rival.get();
        }
        Window.delete(file);
        assertEquals(List.of(), namesIn(directory));
    }

    private void ownRepeatedly(AtomicInteger owners) {
        for (int owned = 0; owned < 30; ) {
            try {
                Window.delete(file);
                try (Window window = Window.allocate(file, 8)) {
                    assertEquals(1, owners.incrementAndGet());
                    assertEquals(0, window.getAndAddLong(0, 1));
                    assertTrue(Files.exists(file));
                    owners.decrementAndGet();
                    owned++;
                }
            } catch (MailboxBusyException lost) {
                Thread.onSpinWait();
            } catch (MailboxException lost) {
                contains("the file exists", lost.getMessage());
            }
        }
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
