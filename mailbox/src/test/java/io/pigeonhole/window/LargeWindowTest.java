package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.contains;
import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.getText;
import static io.pigeonhole.window.Expect.readFile;
import static io.pigeonhole.window.Expect.setLength;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.internal.window.Copy;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sparse file of 5 GiB, of which only the pages around the segments' boundaries are touched. */
class LargeWindowTest {
    private static final long GIB = 1L << 30;
    private static final long SIZE = 5 * GIB;

    @TempDir
    Path directory;

    private Path file;
    private Window window;

    @BeforeEach
    void register() throws IOException {
        file = setLength(directory.resolve("large"), SIZE);
        window = Window.register(file);
    }

    @AfterEach
    void close() {
        window.close();
    }

    @Test
    void anotherProcessReachesAcrossEveryBoundaryAndToTheLastByte() throws IOException {
        try (Peer peer = new Peer()) {
            assertEquals(SIZE, peer.askHandle("open", window.handle()).byteSize());
            for (long at : new long[] {GIB - 5, 2 * GIB - 5, 3 * GIB - 1, 4 * GIB - 9, SIZE - 10}) {
                String text = String.format("%010d", at);
                assertEquals("ok", peer.ask("put", at, text));
                assertEquals(text, getText(window, at, 10));
                assertEquals(text.substring(9), getText(window, at + 9, 1));
                assertEquals(text, new String(readFile(file, at, 10), UTF_8));
            }
            contains("IndexOutOfBoundsException", peer.ask("put", SIZE - 1, "xy"));
        }
        window.put(SIZE, new long[0], 0, 0);
    }

    @Test
    void anElementAViewAndAnAtomicMayLieOnABoundary() throws IOException {
        window.put(2 * GIB - 11, new double[] {1.5, 2.5, 3.5}, 0, 3);
        assertEquals(2.5, window.view(2 * GIB - 3, 8).getDouble(0));

        window.getAndAddLong(4 * GIB, 42);
        assertEquals(42, readFile(file, 4 * GIB, 1)[0]);
        assertEquals(42, window.view(3 * GIB + 8, (int) GIB).getLong((int) GIB - 8));
        assertEquals(GIB, window.view(GIB - 1, (int) GIB).capacity());
        error(IllegalArgumentException.class, "take several", () -> window.view(0, (int) GIB + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bytes", "buffer", "longs", "doubles"})
    void aCopyInSeveralPartsCrossesABoundary(String kind) throws IOException {
        int count = 2 * Copy.PART_BYTES / Long.BYTES + 3;
        int bytes = count * Long.BYTES;
        long at = 2 * GIB - Copy.PART_BYTES / 2 - 3;
        long[] longs = new long[1 + count];
        double[] doubles = new Random(2).doubles(1 + count).toArray();
        doubles[0] = 0;
        Arrays.setAll(longs, i -> Double.doubleToRawLongBits(doubles[i]));
        ByteBuffer image = ByteBuffer.allocate(Long.BYTES + bytes).order(LITTLE_ENDIAN);
        image.asLongBuffer().put(longs);

        switch (kind) {
            case "bytes" -> {
                byte[] back = new byte[image.capacity()];
                window.put(at, image.array(), Long.BYTES, bytes);
                window.get(at, back, Long.BYTES, bytes);
                assertArrayEquals(image.array(), back);
            }
            case "buffer" -> {
                ByteBuffer back = ByteBuffer.allocate(image.capacity());
                window.put(at, image, Long.BYTES, bytes);
                window.get(at, back, Long.BYTES, bytes);
                assertEquals(image, back);
            }
            case "longs" -> {
                long[] back = new long[longs.length];
                window.put(at, longs, 1, count);
                window.get(at, back, 1, count);
                assertArrayEquals(longs, back);
            }
            default -> {
                double[] back = new double[doubles.length];
                window.put(at, doubles, 1, count);
                window.get(at, back, 1, count);
                assertArrayEquals(doubles, back);
            }
        }
        byte[] withZerosAround = Arrays.copyOf(image.array(), image.capacity() + Long.BYTES);
        assertArrayEquals(withZerosAround, readFile(file, at - Long.BYTES, withZerosAround.length));
    }
}
