package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.readFile;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.testing.Allocation;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowAccessTest {
    private static final int SIZE = 1001;

    @TempDir
    Path directory;

    private Path file;
    private Window owner;
    private Window peer;

    @BeforeEach
    void open() {
        file = directory.resolve("grid");
        owner = Window.allocate(file, SIZE);
        peer = Window.open(owner.handle());
    }

    @AfterEach
    void close() {
        peer.close();
        owner.close();
    }

    @Test
    void bytesOfEveryShortLengthLandWhereTheyShouldAndNowhereElse() throws IOException {
        Random random = new Random(1);
        byte[] model = new byte[SIZE];
        for (int count = 0; count <= 200; count++) {
            byte[] src = new byte[count + 5];
            random.nextBytes(src);
            int at = random.nextInt(SIZE - count + 1);
            switch (count % 3) {
                case 0 -> peer.put(at, src, 3, count);
                case 1 -> peer.put(at, ByteBuffer.wrap(src).asReadOnlyBuffer(), 3, count);
                default -> peer.put(at, ByteBuffer.allocateDirect(src.length).put(src), 3, count);
            }
            System.arraycopy(src, 3, model, at, count);
            assertArrayEquals(model, Files.readAllBytes(file));

            byte[] array = new byte[count + 2];
            ByteBuffer buffer = ByteBuffer.allocate(count + 2);
            owner.get(at, array, 2, count);
            owner.get(at, buffer, 2, count);
            assertArrayEquals(Arrays.copyOfRange(src, 3, count + 3), Arrays.copyOfRange(array, 2, count + 2));
            assertEquals(ByteBuffer.wrap(array), buffer);
        }
    }

    @Test
    void offsetsAreBytesAndCountsAreElementsAtAnyAlignment() throws IOException {
        long nanWithPayload = 0x7FF8_0000_0000_1234L;
        for (int at = 0; at <= 17; at++) {
            peer.put(at, new long[] {9, -2, at, 9}, 1, 2);
            peer.put(at + 16, new double[] {9, -0.0, Double.longBitsToDouble(nanWithPayload), 9}, 1, 2);

            ByteBuffer stored = ByteBuffer.wrap(readFile(file, at, 40)).order(LITTLE_ENDIAN);
            long[] words = new long[5];
            stored.asLongBuffer().get(words);
            assertArrayEquals(new long[] {-2, at, Long.MIN_VALUE, nanWithPayload, 0}, words);

            long[] longs = new long[4];
            double[] doubles = new double[3];
            owner.get(at, longs, 1, 2);
            owner.get(at + 16, doubles, 1, 2);
            assertArrayEquals(new long[] {0, -2, at, 0}, longs);
            assertArrayEquals(new double[] {0, -0.0, Double.NaN}, doubles);
            assertEquals(nanWithPayload, Double.doubleToRawLongBits(doubles[2]));
        }
    }

    @Test
    void aViewIsInPlaceLittleEndianAndBounded() {
        ByteBuffer view = owner.view(8, 16);
        peer.putLongRelease(8, 0x0102);
        view.putLong(8, 77);

        assertEquals(2, view.get(0));
        assertEquals(77, peer.getLongAcquire(16));
        assertEquals(16, view.capacity());
    }

    @Test
    void atomicsReturnWhatWasThere() {
        assertEquals(0, peer.getAndAddLong(8, 5));
        assertFalse(owner.compareAndSetLong(8, 4, 9));
        assertTrue(owner.compareAndSetLong(8, 5, 9));
        assertEquals(9, peer.getAndAddLong(8, -10));
        assertEquals(-1, owner.getLongAcquire(8));
    }

    @ParameterizedTest
    @ValueSource(longs = {-8, SIZE - 1, SIZE + 7, 1L << 32, Long.MAX_VALUE - 7, Long.MIN_VALUE})
    void aRangeOutOfBoundsTouchesNothing(long at) throws IOException {
        for (Executable access : accesses(peer, at)) {
            error(IndexOutOfBoundsException.class, "8 bytes at byte offset " + at, access);
        }
        assertArrayEquals(new byte[SIZE], Files.readAllBytes(file));
    }

    @Test
    void aBadRangeOfTheCallersArrayTouchesNothing() throws IOException {
        byte[] ones = new byte[20];
        Arrays.fill(ones, (byte) 1);
        List<Executable> calls = List.of(
                () -> peer.put(0, ones, 0, 32),
                () -> peer.put(0, ByteBuffer.wrap(ones).limit(10), 0, 16),
                () -> peer.put(0, ones, -1, 8),
                () -> peer.put(0, ones, 0, -1),
                () -> peer.put(0, new long[] {1}, 0, 1 << 29),
                () -> peer.put(0, new double[] {1}, 1, 1),
                () -> peer.view(0, -1));
        for (Executable call : calls) {
            assertThrows(IndexOutOfBoundsException.class, call);
        }
        assertArrayEquals(new byte[SIZE], Files.readAllBytes(file));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 15})
    void aMisalignedFlagOrAtomicIsRefused(int at) {
        error(IllegalArgumentException.class, "multiple of 8", () -> peer.putLongRelease(at, 1));
        error(IllegalArgumentException.class, "multiple of 8", () -> peer.getLongAcquire(at));
        error(IllegalArgumentException.class, "multiple of 8", () -> peer.compareAndSetLong(at, 0, 1));
        error(IllegalArgumentException.class, "multiple of 8", () -> peer.getAndAddLong(at, 1));
    }

    @Test
    void closingAPeerEndsThatPeerAlone() {
        try (Window other = Window.open(owner.handle())) {
            peer.close();
            peer.close();

            accesses(peer, 0).forEach(access -> error(IllegalStateException.class, "is closed", access));
            assertTrue(peer.isClosed());
            assertFalse(other.isClosed());
            assertFalse(peer.isLive());
            assertTrue(other.isLive());
            assertTrue(owner.isLive());
        }
    }

    @Test
    void closingTheOwnerRevokesEveryAccessAtOnce() throws IOException {
        owner.close();

        assertFalse(peer.isClosed());
        accesses(peer, 0).forEach(access -> error(WindowRevokedException.class, "was revoked", access));
        accesses(owner, 0).forEach(access -> error(IllegalStateException.class, "is closed", access));
        error(WindowRevokedException.class, "was revoked", () -> Window.open(owner.handle()));
        assertArrayEquals(new byte[SIZE], Files.readAllBytes(file));
    }

    @Test
    void aPutThatRacesALocalCloseIsWholeOrRefused() throws Exception {
        int longs = SIZE / Long.BYTES;
        for (int round = 0; round < 20; round++) {
            Window shared = Window.open(owner.handle());
            owner.putLongRelease(0, 0);
            FutureTask<long[]> lastPut = new FutureTask<>(() -> {
                long[] block = new long[longs];
                for (long done = 0; ; done++) {
                    Arrays.fill(block, done + 1);
                    try {
                        shared.put(0, block, 0, longs);
                    } catch (IllegalStateException closed) {
                        Arrays.fill(block, done);
                        return block;
                    }
                }
            });
            new Thread(lastPut).start();
            Await.until("a put lands", () -> owner.getLongAcquire(0) > 0);
            shared.close();

            long[] expected = lastPut.get();
            long[] stored = new long[longs];
            owner.get(0, stored, 0, longs);
            assertArrayEquals(expected, stored);
        }
    }

    @Test
    void accessesAllocateNothing() {
        byte[] bytes = new byte[256];
        long[] longs = new long[32];
        double[] doubles = new double[32];
        ByteBuffer buffer = ByteBuffer.allocateDirect(256);
        Elements floats = Elements.of(new float[8]);
        Allocation.assertNone(() -> {
            for (int i = 0; i < 256; i++) {
                peer.put(i, bytes, 0, i);
                peer.get(i, bytes, 0, i);
                peer.put(i, buffer, 0, i);
                peer.get(i, buffer, 0, i);
                peer.put(i, longs, 0, i / 8);
                peer.get(i, longs, 0, i / 8);
                peer.put(i, doubles, 0, i / 8);
                peer.get(i, doubles, 0, i / 8);
                peer.putThenFlag(i, floats, 512, i);
                peer.getAndSetLong(520, peer.awaitFlag(512, i, Await.PATIENCE));
                peer.accumulate(i & ~3, floats);
                peer.get(i, floats);
                peer.putLongRelease(0, peer.getLongAcquire(8));
                peer.compareAndSetLong(0, 0, peer.getAndAddLong(8, 1));
            }
        });
    }

    /** Every kind of access, to eight bytes. */
    private static List<Executable> accesses(Window window, long at) {
        byte[] ones = {1, 1, 1, 1, 1, 1, 1, 1};
        return List.of(
                () -> window.put(at, ones, 0, 8),
                () -> window.put(at, ByteBuffer.wrap(ones), 0, 8),
                () -> window.put(at, new long[] {1}, 0, 1),
                () -> window.put(at, new double[] {1}, 0, 1),
                () -> window.get(at, new byte[8], 0, 8),
                () -> window.get(at, ByteBuffer.allocate(8), 0, 8),
                () -> window.get(at, new long[1], 0, 1),
                () -> window.get(at, new double[1], 0, 1),
                () -> window.put(at, Elements.of(new int[] {1, 1})),
                () -> window.get(at, Elements.of(new float[2])),
                () -> window.putThenFlag(at, Elements.of(ones), 0, 1),
                () -> window.putThenFlag(0, Elements.of(ones), at, 1),
                () -> window.awaitFlag(at, 1, Await.PATIENCE),
                () -> window.getAndSetLong(at, 1),
                () -> window.accumulate(at, Elements.of(new int[] {1, 1})),
                () -> window.view(at, 8),
                () -> window.putLongRelease(at, 1),
                () -> window.getLongAcquire(at),
                () -> window.compareAndSetLong(at, 0, 1),
                () -> window.getAndAddLong(at, 1));
    }
}
