package io.pigeonhole.release.guard;

import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowHandle;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;

/** What a peer does with a window that holds a flag, a counter and one payload. */
final class WindowRole {
    private static final int FLAG = 0;
    private static final int COUNTER = 8;
    private static final int PAYLOAD = 67;

    private final Window window;

    private WindowRole(Window window) {
        this.window = window;
    }

    static WindowRole allocate(Path file) {
        return new WindowRole(Window.allocate(file, PAYLOAD + Payloads.MAX_BYTES));
    }

    static WindowRole open(String handle) {
        return new WindowRole(
                Window.open(WindowHandle.fromByteArray(HexFormat.of().parseHex(handle))));
    }

    String handle() {
        return HexFormat.of().formatHex(window.handle().toByteArray());
    }

    void put(int number) {
        byte[] bytes = Payloads.of(number);
        window.put(PAYLOAD, bytes, 0, bytes.length);
        window.putLongRelease(FLAG, number);
    }

    /** Checks the payload that the flag names, and returns its number. */
    int get() {
        int number = (int) window.getLongAcquire(FLAG);
        byte[] expected = Payloads.of(number);
        byte[] actual = new byte[expected.length];
        window.get(PAYLOAD, actual, 0, actual.length);
        if (!Arrays.equals(expected, actual)) {
            throw new AssertionError("payload " + number + " has the wrong bytes");
        }
        return number;
    }

    /** Adds one to the counter so many times, and returns the counter. */
    long add(int times) {
        for (int i = 0; i < times; i++) {
            window.getAndAddLong(COUNTER, 1);
        }
        return window.getLongAcquire(COUNTER);
    }

    boolean isLive() {
        return window.isLive();
    }

    void close() {
        window.close();
    }
}
