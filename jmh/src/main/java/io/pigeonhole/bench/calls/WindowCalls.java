package io.pigeonhole.bench.calls;

import io.pigeonhole.window.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.openjdk.jmh.annotations.Benchmark;

/** A peer's accesses to a window. */
public class WindowCalls extends Calls {
    private static final int MIB = 1 << 20;

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(MIB);
    private final byte[] array = new byte[32];
    private final Window owner;
    private final Window window;

    public WindowCalls() {
        try {
            owner = Window.allocate(Files.createDirectory(directory).resolve("window"), MIB);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        window = Window.open(owner.handle());
    }

    @Benchmark
    public void put() {
        window.put(0, buffer, 0, array.length);
    }

    @Benchmark
    public void putArray() {
        window.put(0, array, 0, array.length);
    }

    @Benchmark
    public void putMib() {
        window.put(0, buffer, 0, MIB);
    }

    @Benchmark
    public long getAndAdd() {
        return window.getAndAddLong(0, 1);
    }

    @Override
    void close() {
        window.close();
        owner.close();
    }
}
