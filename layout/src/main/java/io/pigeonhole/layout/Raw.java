package io.pigeonhole.layout;

import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * Memory by address, with no check at all. Only {@link Region} and the copying classes use it, and only if
 * {@link MemoryPath#RAW}. An address is absolute if its base is null, and otherwise an offset into that array.
 *
 * <p>The JIT folds each choice between the two providers. Method handles would spare writing it out, but linking them
 * would slow a cold start.
 */
@SuppressWarnings({"removal", "deprecation"})
final class Raw {
    private static final @Nullable Unsafe SUN = MemoryPath.CHOSEN == MemoryPath.SUN_UNSAFE ? sunUnsafe() : null;

    static final long ARRAY_BASE = arrayBase(byte[].class);

    private static final long NARROW_BASE = arrayBase(int[].class);
    private static final long WIDE_BASE = arrayBase(long[].class);

    private static final long ADDRESS = offsetOf(Buffer.class, "address");
    private static final long SEGMENT = offsetOf(Buffer.class, "segment");
    private static final long ARRAY = offsetOf(ByteBuffer.class, "hb");

    private Raw() {}

    /** The array of a heap buffer, even a read-only one, or null. */
    static @Nullable Object baseOf(ByteBuffer buffer) {
        return getReference(buffer, ARRAY);
    }

    /** The offset of an array's first element, which depends only on the element's size. */
    static long baseOf(ElementType type) {
        return type.shift == 0 ? ARRAY_BASE : type.bytes() == Long.BYTES ? WIDE_BASE : NARROW_BASE;
    }

    static long addressOf(ByteBuffer buffer) {
        return getLong(buffer, ADDRESS);
    }

    /** Whether the buffer's memory lasts as long as the buffer. That of an {@code Arena} can go at any moment. */
    static boolean ownsItsMemory(ByteBuffer buffer) {
        return getReference(buffer, SEGMENT) == null;
    }

    static int getInt(long address) {
        return SUN != null ? SUN.getInt(null, address) : UnsafeApi.getInt(null, address);
    }

    static void putInt(long address, int value) {
        if (SUN != null) {
            SUN.putInt(null, address, value);
        } else {
            UnsafeApi.putInt(null, address, value);
        }
    }

    static long getLong(@Nullable Object base, long address) {
        return SUN != null ? SUN.getLong(base, address) : UnsafeApi.getLong(base, address);
    }

    static void putLong(long address, long value) {
        if (SUN != null) {
            SUN.putLong(null, address, value);
        } else {
            UnsafeApi.putLong(null, address, value);
        }
    }

    static void putLong(Object base, long address, long value) {
        if (SUN != null) {
            SUN.putLong(base, address, value);
        } else {
            UnsafeApi.putLong(base, address, value);
        }
    }

    static void copy(@Nullable Object base, long from, @Nullable Object toBase, long to, int length) {
        if (SUN != null) {
            SUN.copyMemory(base, from, toBase, to, length);
        } else {
            UnsafeApi.copyMemory(base, from, toBase, to, length);
        }
    }

    private static long arrayBase(Class<?> type) {
        return SUN != null ? SUN.arrayBaseOffset(type) : UnsafeApi.arrayBaseOffset(type);
    }

    private static @Nullable Object getReference(Object holder, long offset) {
        return SUN != null ? SUN.getObject(holder, offset) : UnsafeApi.getReference(holder, offset);
    }

    private static long offsetOf(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            return SUN != null ? SUN.objectFieldOffset(field) : UnsafeApi.objectFieldOffset(field);
        } catch (NoSuchFieldException e) {
            throw MemoryPath.unknownJvm(e);
        }
    }

    private static Unsafe sunUnsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw MemoryPath.unknownJvm(e);
        }
    }
}
