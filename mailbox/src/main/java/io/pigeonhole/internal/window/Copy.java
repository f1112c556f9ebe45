package io.pigeonhole.internal.window;

import java.nio.ByteBuffer;

/** A long copy between a window and a caller's array or buffer. */
public enum Copy {
    PUT,
    GET;

    /** A JVM cannot reach a safepoint during one copy, so a long one would hold up every collection. */
    public static final int PART_BYTES = 4 << 20;

    /** Copies a checked range in parts, each through the segment where it starts. */
    public void inParts(Segment[] segments, long byteOffset, Object local, int from, int count, int elementBytes) {
        int perPart = PART_BYTES / elementBytes;
        int done = 0;
        while (done < count) {
            int part = Math.min(perPart, count - done);
            long start = byteOffset + (long) done * elementBytes;
            Segment segment = segments[Segment.indexOf(start)];
            if (this == PUT) {
                put(segment, Segment.within(start), local, from + done, part);
            } else {
                get(segment, Segment.within(start), local, from + done, part);
            }
            done += part;
        }
    }

    private static void put(Segment segment, int at, Object src, int from, int count) {
        if (src instanceof byte[] bytes) {
            segment.memory.putBytes(at, bytes, from, count);
        } else if (src instanceof long[] longs) {
            segment.put(at, longs, from, count);
        } else if (src instanceof double[] doubles) {
            segment.put(at, doubles, from, count);
        } else {
            segment.memory.putBytes(at, (ByteBuffer) src, from, count);
        }
    }

    private static void get(Segment segment, int at, Object dst, int from, int count) {
        if (dst instanceof byte[] bytes) {
            segment.memory.getBytes(at, bytes, from, count);
        } else if (dst instanceof long[] longs) {
            segment.get(at, longs, from, count);
        } else if (dst instanceof double[] doubles) {
            segment.get(at, doubles, from, count);
        } else {
            segment.memory.getBytes(at, (ByteBuffer) dst, from, count);
        }
    }
}
