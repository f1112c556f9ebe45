package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.getText;
import static io.pigeonhole.window.Expect.readFile;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The formats as docs/windows.md gives them, spelled out here so that no change to the code can move them. */
class WindowFormatTest {
    static final String HANDLE = "window:1:5f3a9c0e71b44d28:1048576:/dev/shm/heat%20map:c45eeb85";

    @TempDir
    Path directory;

    @Test
    void aHandleOfTheFirstFormatIsReadAndWritten() {
        WindowHandle handle = WindowHandle.parse(HANDLE);

        assertEquals(0x5f3a9c0e71b44d28L, handle.id());
        assertEquals(1 << 20, handle.byteSize());
        assertEquals(Path.of("/dev/shm/heat map"), handle.path());
        assertEquals(HANDLE, handle.toString());
        assertArrayEquals(HANDLE.getBytes(UTF_8), handle.toByteArray());
    }

    @Test
    void aHandleSurvivesAnEditorAndAShell() {
        WindowHandle clean = WindowHandle.parse(HANDLE);
        for (String text : List.of(HANDLE + "\n", "  " + HANDLE + " \r\n", "\uFEFF" + HANDLE + "\r\n")) {
            assertEquals(clean, WindowHandle.parse(text));
            assertEquals(
                    clean.hashCode(),
                    WindowHandle.fromByteArray(text.getBytes(UTF_8)).hashCode());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b+c", "100%2F", "x:y,z", "$(id)*'\"\\", "two\nlines\u001b[0m", " edge "})
    void anyFileNameTravelsAsOnePlainWord(String name) {
        try (Window owner = Window.allocate(directory.resolve(name), 8)) {
            String text = owner.handle().toString();
            assertTrue(text.matches("[A-Za-z0-9:/%._-]+"), text);
            try (Window peer = Window.open(WindowHandle.parse(text))) {
                assertEquals(owner.handle(), peer.handle());
            }
        }
    }

    @Test
    void aBadHandleSaysWhatIsWrong() {
        error(MailboxException.class, "does not start with", () -> WindowHandle.parse(""));
        error(MailboxException.class, "cut short", () -> WindowHandle.parse(HANDLE.substring(0, 40)));
        error(MailboxException.class, "longer than", () -> WindowHandle.fromByteArray(new byte[1 << 20]));
        error(MailboxException.class, "upgrade", () -> WindowHandle.parse(sealed("window:2:new:")));
        for (String fields : List.of("0:8:/a", "1:-8:/a", "1:17592186044417:/a", "1:8:a", "1:8:/")) {
            error(MailboxException.class, "impossible", () -> WindowHandle.parse(sealed("window:1:" + fields + ":")));
        }
    }

    @Test
    void theStateFileIsWrittenAsDocumented() throws IOException {
        Path file = directory.resolve("grid");
        Path state = directory.resolve("grid.window-state");
        byte[] bytes = new byte[4096];
        ByteBuffer expected = firstFormat(bytes);
        try (Window window = Window.allocate(file, 100)) {
            expected.putLong(40, 100).putLong(48, (Long) Files.getAttribute(file, "unix:ino"));
            expected.putLong(128, window.handle().id());
            assertArrayEquals(bytes, Files.readAllBytes(state));
        }
        expected.putLong(128, 0);
        assertArrayEquals(bytes, Files.readAllBytes(state));
    }

    @Test
    void aStoredWindowOpensDespiteOptionalFeaturesAndALongerStateFile() throws IOException {
        Path file = Files.writeString(directory.resolve("grid"), "stored");
        byte[] stored = new byte[8192];
        firstFormat(stored).putLong(32, 0x11).putLong(128, 99).putLong(2000, 5);
        Path state = Files.write(directory.resolve("grid.window-state"), stored);

        try (Window window = Window.register(file)) {
            assertEquals("stored", getText(window, 0, 6));
            assertArrayEquals(new byte[8], readFile(state, 32, 8));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 24})
    void aLaterVersionOrARequiredFeatureIsRefusedAndLeftAlone(int offset) throws IOException {
        Path file = Files.writeString(directory.resolve("grid"), "stored");
        byte[] later = new byte[4096];
        firstFormat(later).putInt(offset, 2);
        Path state = Files.write(directory.resolve("grid.window-state"), later);

        error(MailboxException.class, "upgrade Pigeonhole", () -> Window.register(file));
        error(MailboxException.class, "upgrade Pigeonhole", () -> Window.delete(file));
        assertArrayEquals(later, Files.readAllBytes(state));
        assertEquals("stored", Files.readString(file));
    }

    @Test
    void theOwnerLocksTheDocumentedBytes() throws IOException {
        Path file = directory.resolve("grid");
        try (Peer owner = new Peer()) {
            long id = owner.askHandle("allocate", file, 8).id();
            try (FileChannel locks = FileChannel.open(directory.resolve("grid.window-locks"))) {
                assertNull(locks.tryLock(0, 1, true));
                assertNull(locks.tryLock(1 + (id >>> 3), 1, true));
                assertNotNull(locks.tryLock(1, id >>> 3, true));
            }
        }
    }

    static String sealed(String body) {
        CRC32 crc = new CRC32();
        crc.update(body.getBytes(UTF_8));
        return body + String.format("%08x", crc.getValue());
    }

    private static ByteBuffer firstFormat(byte[] bytes) {
        return ByteBuffer.wrap(bytes)
                .order(LITTLE_ENDIAN)
                .put(0, "PIGEONWN".getBytes(UTF_8))
                .putInt(8, 1);
    }
}
