package io.pigeonhole.window;

import static io.pigeonhole.window.Expect.error;
import static io.pigeonhole.window.Expect.readFile;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Typed ranges, sums, and waiting for a flag. */
class WindowElementsTest {
    private static final int SIZE = 44;

    @TempDir
    Path directory;

    private Path file;
    private Window window;

    @BeforeEach
    void allocate() {
        file = directory.resolve("grid");
        window = Window.allocate(file, SIZE);
    }

    @AfterEach
    void close() {
        window.close();
    }

    @Test
    void aRangeOfIntsOrFloatsLandsAtAnyAlignment() throws IOException {
        for (int at = 0; at < 8; at++) {
            window.put(at, Elements.of(new int[] {9, -2, at, 9}, 1, 2));
            window.put(at + 8, Elements.of(new float[] {9, 1.5f}, 1, 1));

            ByteBuffer stored = ByteBuffer.wrap(readFile(file, at, 16)).order(LITTLE_ENDIAN);
            int[] words = new int[4];
            stored.asIntBuffer().get(words);
            assertArrayEquals(new int[] {-2, at, Float.floatToIntBits(1.5f), 0}, words);

            int[] ints = new int[4];
            window.get(at, Elements.of(ints, 1, 2));
            assertArrayEquals(new int[] {0, -2, at, 0}, ints);
        }
    }

    @Test
    void accumulateAddsEachElementOfItsRangeUpToTheLastByte() {
        window.put(36, Elements.of(new int[] {-1, 5}));
        window.accumulate(36, Elements.of(new int[] {9, 1, -7, 9}, 1, 2));

        int[] sums = new int[3];
        window.get(32, Elements.of(sums));
        assertArrayEquals(new int[] {0, 0, -2}, sums);
        error(IllegalArgumentException.class, "multiple of 4", () -> window.accumulate(2, Elements.of(new float[1])));
        error(IllegalArgumentException.class, "multiple of 8", () -> window.accumulate(4, Elements.of(new long[1])));
        error(IllegalArgumentException.class, "use ints", () -> window.accumulate(0, Elements.of(new byte[1])));
    }

    @Test
    void twoProcessesLoseNoSumAndNoSwap() {
        int times = 200_000;
        try (Peer first = new Peer();
                Peer second = new Peer()) {
            for (Peer peer : new Peer[] {first, second}) {
                peer.askHandle("open", window.handle());
                peer.begin("accumulate", times);
            }
            window.putLongRelease(0, 1);
            long swapped = Long.parseLong(first.answer()) + Long.parseLong(second.answer());

            ByteBuffer sums = window.view(0, SIZE);
            assertEquals(2L * times, sums.getLong(8));
            assertEquals(2 * times, sums.getDouble(16));
            assertEquals(2 * times, sums.getInt(24));
            assertEquals(2 * times, sums.getFloat(28));
            assertEquals(times * (times - 1L), swapped + sums.getLong(32));
        }
    }

    @Test
    void aWaiterNapsUntilTheFlagIsHighEnough() throws Exception {
        FutureTask<Long> wait = napping(window, 3);
        window.putLongRelease(0, 2);
        window.putThenFlag(8, Elements.of(new long[] {42}), 0, 4);

        assertEquals(4, wait.get());
        assertEquals(42, window.getLongAcquire(8));
    }

    @Test
    void aWaitEndsAtItsTimeoutOrAnInterrupt() {
        window.putLongRelease(0, 2);
        error(
                MailboxTimeoutException.class,
                "to reach 3, and it is 2",
                () -> window.awaitFlag(0, 3, Duration.ofMillis(1)));
        Thread.currentThread().interrupt();
        error(
                MailboxException.class,
                "interrupted while waiting on " + window,
                () -> window.awaitFlag(0, 3, Await.PATIENCE));
        assertTrue(Thread.interrupted());
    }

    @Test
    void aWaitFailsWhenTheOwnerDies() {
        try (Peer owner = new Peer();
                Window theirs = Window.open(owner.askHandle("allocate", directory.resolve("theirs"), 8))) {
            FutureTask<Long> wait = napping(theirs, 1);
            owner.process.kill();

            Throwable failure =
                    assertThrows(ExecutionException.class, wait::get).getCause();
            Expect.contains(
                    "has died",
                    assertInstanceOf(WindowRevokedException.class, failure).getMessage());
        }
    }

    private static FutureTask<Long> napping(Window on, long atLeast) {
        FutureTask<Long> wait = new FutureTask<>(() -> on.awaitFlag(0, atLeast, Await.PATIENCE));
        Thread waiter = new Thread(wait);
        waiter.start();
        Await.until("it naps", () -> waiter.getState() == Thread.State.TIMED_WAITING);
        return wait;
    }
}
