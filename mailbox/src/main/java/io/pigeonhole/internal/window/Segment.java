package io.pigeonhole.internal.window;

import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;

/**
 * One mapping of a window. Segments start 1 GiB apart and reach almost 2 GiB, so any range of up to 1 GiB lies whole in
 * the segment where it starts: no view or element is ever split.
 */
public final class Segment {
    public static final int STRIDE = 1 << 30;

    private static final int STRIDE_SHIFT = Integer.numberOfTrailingZeros(STRIDE);

    public final Region memory;

    // Only a typed buffer copies an array in bulk, and it cannot be moved: there is one for each misalignment.
    private final LongBuffer[] longs = new LongBuffer[Long.BYTES];
    private final DoubleBuffer[] doubles = new DoubleBuffer[Long.BYTES];

    private Segment(Region memory) {
        this.memory = memory;
        for (int skew = 0; skew < Long.BYTES && skew <= memory.capacity(); skew++) {
            ByteBuffer skewed = memory.view(skew, memory.capacity() - skew);
            longs[skew] = skewed.asLongBuffer();
            doubles[skew] = skewed.asDoubleBuffer();
        }
    }

    /** Maps a file. Even the offset just past its end has a segment, for a range that is empty. */
    static Segment[] map(MappedFile file, long byteSize) throws IOException {
        Segment[] segments = new Segment[indexOf(byteSize) + 1];
        for (int i = 0; i < segments.length; i++) {
            long start = (long) i * STRIDE;
            int bytes = (int) Math.min(byteSize - start, Integer.MAX_VALUE);
            segments[i] = new Segment(file.map(start, bytes));
        }
        return segments;
    }

    public static int indexOf(long byteOffset) {
        return (int) (byteOffset >>> STRIDE_SHIFT);
    }

    /** Where an offset of the window lies in its segment. */
    public static int within(long byteOffset) {
        return (int) byteOffset & (STRIDE - 1);
    }

    void put(int at, Object src, int from, int count) {
        if (src instanceof byte[] array) {
            memory.putBytes(at, array, from, count);
        } else if (src instanceof long[] array) {
            longs[at % Long.BYTES].put(at / Long.BYTES, array, from, count);
        } else if (src instanceof double[] array) {
            doubles[at % Double.BYTES].put(at / Double.BYTES, array, from, count);
        } else {
            memory.putBytes(at, (ByteBuffer) src, from, count);
        }
    }

    void get(int at, Object dst, int from, int count) {
        if (dst instanceof byte[] array) {
            memory.getBytes(at, array, from, count);
        } else if (dst instanceof long[] array) {
            longs[at % Long.BYTES].get(at / Long.BYTES, array, from, count);
        } else if (dst instanceof double[] array) {
            doubles[at % Double.BYTES].get(at / Double.BYTES, array, from, count);
        } else {
            memory.getBytes(at, (ByteBuffer) dst, from, count);
        }
    }
}
