package io.pigeonhole.window;

import java.nio.ByteBuffer;

/** Each kind of copy between a window and a caller's array or buffer, for ranges too long for one segment. */
enum Copy {
    PUT,
    GET;

    /** Copies a checked range a stride at a time. */
    void inStrides(Segment[] segments, long byteOffset, Object local, int from, int count, int elementBytes) {
        int stride = Segment.STRIDE / elementBytes;
        int at = Segment.within(byteOffset);
        int index = Segment.indexOf(byteOffset);
        for (int done = 0; done < count; index++) {
            int part = Math.min(stride, count - done);
            if (this == PUT) {
                put(segments[index], at, local, from + done, part);
            } else {
                get(segments[index], at, local, from + done, part);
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
