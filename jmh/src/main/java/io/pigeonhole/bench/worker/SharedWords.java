package io.pigeonhole.bench.worker;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A page of longs that processes share through a file, with no library in between. */
public final class SharedWords {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final ByteBuffer page;

    public SharedWords(Path file) throws IOException {
        page = map(file, 4096);
    }

    /** Maps a file, which is created if it is missing. */
    public static ByteBuffer map(Path file, int bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
    }

    public long getAcquire(int offset) {
        return (long) LONGS.getAcquire(page, offset);
    }

    public void putRelease(int offset, long value) {
        LONGS.setRelease(page, offset, value);
    }

    long getAndIncrement(int offset) {
        return (long) LONGS.getAndAdd(page, offset, 1L);
    }
}
