package io.pigeonhole.layout;

import static io.pigeonhole.layout.MemoryPath.RAW;

import java.lang.reflect.Array;
import java.util.Objects;

/**
 * Copies any range of the bytes of an array of any {@link ElementType}, in bulk and without allocating. A position in
 * an array counts bytes from the array's start, and a range may begin or end inside an element. Every range is checked.
 */
public final class ArrayCopy {
    private ArrayCopy() {}

    /** Copies from an array into shared memory. */
    public static void put(Region region, int at, Object src, long position, int length) {
        ElementType type = check(src, position, length);
        Objects.checkFromIndexSize(at, length, region.capacity());
        if (RAW && length == Long.BYTES) { // a bulk copy takes longer to start than one word takes
            region.putLong(at, Raw.getLong(src, Raw.baseOf(type) + position));
        } else if (RAW) {
            region.putRaw(at, src, Raw.baseOf(type) + position, length);
        } else if (src instanceof byte[] bytes) {
            region.putBytes(at, bytes, (int) position, length);
        } else {
            CheckedArrays.put(region, at, type, src, position, length);
        }
    }

    /** Copies from shared memory into an array. */
    public static void get(Region region, int at, Object dst, long position, int length) {
        ElementType type = check(dst, position, length);
        Objects.checkFromIndexSize(at, length, region.capacity());
        if (RAW && length == Long.BYTES) {
            Raw.putLong(dst, Raw.baseOf(type) + position, region.getLong(at));
        } else if (RAW) {
            region.getRaw(at, dst, Raw.baseOf(type) + position, length);
        } else if (dst instanceof byte[] bytes) {
            region.getBytes(at, bytes, (int) position, length);
        } else {
            CheckedArrays.get(region, at, type, dst, position, length);
        }
    }

    /** Copies from a byte array into an array of any type. */
    public static void fromBytes(byte[] src, int offset, Object dst, long position, int length) {
        ElementType type = check(dst, position, length);
        Objects.checkFromIndexSize(offset, length, src.length);
        if (dst instanceof byte[]) {
            System.arraycopy(src, offset, dst, (int) position, length);
        } else if (RAW) {
            Raw.copy(src, Raw.ARRAY_BASE + offset, dst, Raw.baseOf(type) + position, length);
        } else {
            CheckedArrays.fromBytes(src, offset, type, dst, position, length);
        }
    }

    /** Copies from an array of any type into a byte array. */
    public static void toBytes(Object src, long position, byte[] dst, int offset, int length) {
        ElementType type = check(src, position, length);
        Objects.checkFromIndexSize(offset, length, dst.length);
        if (src instanceof byte[]) {
            System.arraycopy(src, (int) position, dst, offset, length);
        } else if (RAW) {
            Raw.copy(src, Raw.baseOf(type) + position, dst, Raw.ARRAY_BASE + offset, length);
        } else {
            CheckedArrays.toBytes(type, src, position, dst, offset, length);
        }
    }

    private static ElementType check(Object array, long position, int length) {
        ElementType type = ElementType.of(array);
        long bytes = (long) Array.getLength(array) << type.shift;
        if (position < 0 || length < 0 || position > bytes - length) {
            Objects.checkFromIndexSize(position, length, bytes);
        }
        return type;
    }
}
