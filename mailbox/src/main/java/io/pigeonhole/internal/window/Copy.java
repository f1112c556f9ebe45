package io.pigeonhole.internal.window;

/** A copy between a window and a caller's array or buffer. */
public enum Copy {
    PUT,
    GET;

    /** A JVM cannot reach a safepoint during one copy, so a long one would hold up every collection. */
    public static final int PART_BYTES = 4 << 20;

    /** Copies a checked range in parts, each through the segment where it starts. */
    public void run(Segment[] segments, long byteOffset, Object local, int from, int count, int elementBytes) {
        int perPart = PART_BYTES / elementBytes;
        for (; count > perPart; count -= perPart, from += perPart, byteOffset += PART_BYTES) {
            copyPart(segments[Segment.indexOf(byteOffset)], Segment.within(byteOffset), local, from, perPart);
        }
        copyPart(segments[Segment.indexOf(byteOffset)], Segment.within(byteOffset), local, from, count);
    }

    private void copyPart(Segment segment, int at, Object local, int from, int count) {
        if (this == PUT) {
            segment.put(at, local, from, count);
        } else {
            segment.get(at, local, from, count);
        }
    }
}
