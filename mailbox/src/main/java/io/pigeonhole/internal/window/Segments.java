package io.pigeonhole.internal.window;

import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Region;
import java.io.IOException;

/**
 * The mappings of a window. Segments start 1 GiB apart and reach almost 2 GiB, so any range of up to 1 GiB lies whole
 * in the segment where it starts: no view or element is ever split.
 */
public final class Segments {
    public static final int STRIDE = 1 << 30;

    private static final int STRIDE_SHIFT = Integer.numberOfTrailingZeros(STRIDE);

    private Segments() {}

    /** Maps a file. Even the offset just past its end has a segment, for a range that is empty. */
    static Region[] map(MappedFile file, long byteSize) throws IOException {
        Region[] segments = new Region[indexOf(byteSize) + 1];
        for (int i = 0; i < segments.length; i++) {
            long start = (long) i * STRIDE;
            segments[i] = file.map(start, (int) Math.min(byteSize - start, Integer.MAX_VALUE));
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
}
