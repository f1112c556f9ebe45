package io.pigeonhole.internal.window;

import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;

/** A copy between a window and a caller's array or buffer. */
public enum Copy {
    PUT,
    GET;

    /** A JVM cannot reach a safepoint during one copy, so a long one would hold up every collection. */
    public static final int PART_BYTES = 4 << 20;

    /** Copies a checked range in parts, each through the segment where it starts. The position counts bytes. */
    public void run(Region[] segments, long byteOffset, Object local, long position, long bytes) {
        for (; bytes > PART_BYTES; bytes -= PART_BYTES, position += PART_BYTES, byteOffset += PART_BYTES) {
            copyPart(segments[Segments.indexOf(byteOffset)], Segments.within(byteOffset), local, position, PART_BYTES);
        }
        copyPart(segments[Segments.indexOf(byteOffset)], Segments.within(byteOffset), local, position, (int) bytes);
    }

    private void copyPart(Region segment, int at, Object local, long position, int bytes) {
        if (local instanceof ByteBuffer buffer) {
            if (this == PUT) {
                segment.putBytes(at, buffer, (int) position, bytes);
            } else {
                segment.getBytes(at, buffer, (int) position, bytes);
            }
        } else if (this == PUT) {
            ArrayCopy.put(segment, at, local, position, bytes);
        } else {
            ArrayCopy.get(segment, at, local, position, bytes);
        }
    }
}
