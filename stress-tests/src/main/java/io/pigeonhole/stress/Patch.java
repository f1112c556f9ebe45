package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.window.Window;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** A few zeroed lines of a real window, which all the states in a JVM share in turn: a flag, then data. */
final class Patch {
    private static final int DATA_BYTES = 2 * LINE;
    private static final int BYTES = LINE + DATA_BYTES;
    private static final int PATCHES = 4 * Harness.LIVE_STATES;
    private static final byte[] ZEROS = new byte[BYTES];
    private static final long[] DATA = new long[DATA_BYTES / Long.BYTES];
    private static final AtomicInteger TAKEN = new AtomicInteger();

    static final Window OWNER = allocate();
    static final Window PEER = Window.open(OWNER.handle());

    static {
        Arrays.fill(DATA, 1);
    }

    final long flag = (long) Math.floorMod(TAKEN.getAndIncrement(), PATCHES) * BYTES;
    private final long[] copy = new long[DATA.length];

    Patch() {
        OWNER.put(flag, ZEROS, 0, BYTES);
    }

    void put() {
        PEER.put(flag + LINE, DATA, 0, DATA.length);
    }

    boolean hasData() {
        OWNER.get(flag + LINE, copy, 0, copy.length);
        return Arrays.equals(copy, DATA);
    }

    private static Window allocate() {
        Path file = Path.of(
                System.getProperty("java.io.tmpdir"),
                "window-" + ProcessHandle.current().pid());
        Window.delete(file);
        Window window = Window.allocate(file, (long) PATCHES * BYTES);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            window.close();
            Window.delete(file);
        }));
        return window;
    }
}
