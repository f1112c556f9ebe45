package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.contains;
import static io.pigeonhole.window.Expect.getText;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any bytes give a handle, a window or a {@link MailboxException}. Set {@code -Dfuzz.seed} to try other inputs. */
class WindowFuzzTest {
    private static final long SEED = Long.getLong("fuzz.seed", 1);
    private static final String DATA = "the data must stay as it is";
    private static final String[] PIECES = {
        "", ":", "/", "/..", "%", "%0", "%00", "%FF", "%-1", "+", "-", "0", "f", "9223372036854775808", "\0", "\uD800"
    };

    /** The offsets of the state file's fields. */
    private static final int[] FIELDS = {0, 8, 24, 32, 40, 48, 128};

    private final Random random = new Random(SEED);

    @TempDir
    Path directory;

    @Test
    void aChangedHandleIsRefused() {
        byte[] valid = WindowFormatTest.HANDLE.getBytes(UTF_8);
        for (int i = 0; i < 10_000; i++) {
            byte[] bytes = Arrays.copyOf(valid, random.nextInt(4) == 0 ? 1 + random.nextInt(100) : valid.length);
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            if (!new String(bytes, UTF_8).strip().equals(WindowFormatTest.HANDLE)) {
                assertThrows(MailboxException.class, () -> WindowHandle.fromByteArray(bytes), () -> describe(bytes));
            }
        }
    }

    @Test
    void nonsenseUnderAValidChecksumIsRefusedOrMeansWhatItSays() {
        String valid = WindowFormatTest.HANDLE.substring(0, WindowFormatTest.HANDLE.lastIndexOf(':') + 1);
        int accepted = 0;
        int rounds = 10_000;
        for (int i = 0; i < rounds; i++) {
            StringBuilder body = new StringBuilder(valid);
            for (int changes = 1 + random.nextInt(3); changes > 0 && !body.isEmpty(); changes--) {
                int at = random.nextInt(body.length());
                body.replace(at, at + random.nextInt(1 << random.nextInt(6)), PIECES[random.nextInt(PIECES.length)]);
            }
            WindowHandle handle;
            try {
                handle = WindowHandle.parse(WindowFormatTest.sealed(body.toString()));
            } catch (MailboxException refused) {
                continue;
            }
            accepted++;
            assertEquals(handle, WindowHandle.parse(handle.toString()));
            assertEquals(directory, handle.inDirectory(directory).path().getParent());
        }
        assertTrue(accepted > 0 && accepted < rounds, accepted + " accepted");
    }

    @Test
    void aLiveWindowOpensOnlyByItsOwnIdAndSize() {
        try (Window owner = Window.allocate(directory.resolve("grid"), 4096)) {
            WindowHandle real = owner.handle();
            for (int bit = 0; bit < Long.SIZE; bit++) {
                WindowHandle otherId = new WindowHandle(real.id() ^ (1L << bit), 4096, real.path());
                WindowHandle otherSize = new WindowHandle(real.id(), 4096 ^ (1L << (bit % 44)), real.path());
                assertThrows(MailboxException.class, () -> Window.open(otherId));
                assertThrows(MailboxException.class, () -> Window.open(otherSize));
            }
            assertTrue(owner.isLive());
        }
    }

    @Test
    void aDamagedStateUnderALiveOwnerGivesTheRightWindowOrAnError() throws IOException {
        Path file = Files.writeString(directory.resolve("grid"), DATA);
        Path state = directory.resolve("grid.window-state");
        int opened = 0;
        int rounds = 1000;
        try (Window owner = Window.register(file)) {
            byte[] valid = Files.readAllBytes(state);
            for (int i = 0; i < rounds; i++) {
                byte[] bytes = damage(valid);
                Files.write(state, bytes, StandardOpenOption.WRITE);
                try (Window peer = Window.open(owner.handle())) {
                    assertEquals(DATA, getText(peer, 0, (int) peer.byteSize()));
                    for (int field : new int[] {0, 24, 40, 48, 128}) {
                        assertEquals(-1, Arrays.mismatch(valid, field, field + 8, bytes, field, field + 8));
                    }
                    opened++;
                } catch (MailboxException refused) {
                    contains("grid", refused.getMessage());
                }
            }
        }
        assertTrue(opened > 0 && opened < rounds, opened + " opened");
    }

    @Test
    void aDamagedStoredStateNeverCostsTheData() throws IOException {
        Path file = Files.writeString(directory.resolve("grid"), DATA);
        Path state = directory.resolve("grid.window-state");
        Window first = Window.register(file);
        byte[] valid = Files.readAllBytes(state);
        first.close();
        int registered = 0;
        int rounds = 400;
        for (int i = 0; i < rounds; i++) {
            int length = random.nextInt(4) == 0 ? random.nextInt(1 << random.nextInt(15)) : valid.length;
            byte[] bytes = Arrays.copyOf(damage(valid), length);
            Files.delete(state);
            Files.write(state, bytes);

            assertThrows(MailboxException.class, () -> Window.open(first.handle()));
            try (Window owner = Window.register(file);
                    Window peer = Window.open(owner.handle())) {
                assertEquals(DATA, getText(peer, 0, (int) peer.byteSize()));
                registered++;
            } catch (MailboxException refused) {
                contains("grid.window-state", refused.getMessage());
                assertArrayEquals(bytes, Files.readAllBytes(state));
            }
        }
        assertEquals(DATA, Files.readString(file));
        assertTrue(registered > 0 && registered < rounds, registered + " registered");
    }

    private byte[] damage(byte[] valid) {
        byte[] bytes = valid.clone();
        ByteBuffer words = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
            int field = FIELDS[random.nextInt(FIELDS.length)];
            switch (random.nextInt(10)) {
                case 0 -> random.nextBytes(bytes);
                case 1, 2 -> bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                case 3, 4, 5 -> words.putLong(field, random.nextLong() >> random.nextInt(Long.SIZE));
                default -> words.putLong(field, words.getLong(field) ^ (1L << random.nextInt(Long.SIZE)));
            }
        }
        return bytes;
    }

    private static String describe(byte[] bytes) {
        return "seed " + SEED + ": " + HexFormat.of().formatHex(bytes);
    }
}
