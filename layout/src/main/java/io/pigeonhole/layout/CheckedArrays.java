package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/**
 * {@link ArrayCopy} without raw addresses, for elements wider than a byte. Whole elements go in bulk through a typed
 * view if they are aligned in the region, and otherwise one at a time. The odd bytes at either end go singly.
 */
final class CheckedArrays {
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private CheckedArrays() {}

    static void put(Region region, int at, ElementType type, Object src, long position, int length) {
        int done = 0;
        for (int head = head(type, position, length); done < head; done++) {
            region.putByte(at + done, byteAt(type, src, position + done));
        }
        int first = (int) ((position + done) >>> type.shift);
        int count = (length - done) >>> type.shift;
        int to = at + done;
        if (count > 0 && to % type.bytes() == 0) {
            region.typedViews().put(to >>> type.shift, src, first, count);
        } else if (type.bytes() == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                region.putLong(to + i * Long.BYTES, bits(src, first + i));
            }
        } else {
            for (int i = 0; i < count; i++) {
                region.putInt(to + i * Integer.BYTES, (int) bits(src, first + i));
            }
        }
        for (done += count << type.shift; done < length; done++) {
            region.putByte(at + done, byteAt(type, src, position + done));
        }
    }

    static void get(Region region, int at, ElementType type, Object dst, long position, int length) {
        int done = 0;
        for (int head = head(type, position, length); done < head; done++) {
            setByte(type, dst, position + done, region.getByte(at + done));
        }
        int first = (int) ((position + done) >>> type.shift);
        int count = (length - done) >>> type.shift;
        int from = at + done;
        if (count > 0 && from % type.bytes() == 0) {
            region.typedViews().get(from >>> type.shift, dst, first, count);
        } else if (type.bytes() == Long.BYTES) {
            for (int i = 0; i < count; i++) {
                setBits(dst, first + i, region.getLong(from + i * Long.BYTES));
            }
        } else {
            for (int i = 0; i < count; i++) {
                setBits(dst, first + i, region.getInt(from + i * Integer.BYTES));
            }
        }
        for (done += count << type.shift; done < length; done++) {
            setByte(type, dst, position + done, region.getByte(at + done));
        }
    }

    static void toBytes(ElementType type, Object src, long position, byte[] dst, int offset, int length) {
        int done = 0;
        for (int head = head(type, position, length); done < head; done++) {
            dst[offset + done] = byteAt(type, src, position + done);
        }
        for (int i = (int) ((position + done) >>> type.shift); done <= length - type.bytes(); done += type.bytes()) {
            if (type.bytes() == Long.BYTES) {
                LONGS.set(dst, offset + done, bits(src, i++));
            } else {
                INTS.set(dst, offset + done, (int) bits(src, i++));
            }
        }
        for (; done < length; done++) {
            dst[offset + done] = byteAt(type, src, position + done);
        }
    }

    static void fromBytes(byte[] src, int offset, ElementType type, Object dst, long position, int length) {
        int done = 0;
        for (int head = head(type, position, length); done < head; done++) {
            setByte(type, dst, position + done, src[offset + done]);
        }
        for (int i = (int) ((position + done) >>> type.shift); done <= length - type.bytes(); done += type.bytes()) {
            if (type.bytes() == Long.BYTES) {
                setBits(dst, i++, (long) LONGS.get(src, offset + done));
            } else {
                setBits(dst, i++, (int) INTS.get(src, offset + done));
            }
        }
        for (; done < length; done++) {
            setByte(type, dst, position + done, src[offset + done]);
        }
    }

    /** How many bytes come before the first whole element. */
    private static int head(ElementType type, long position, int length) {
        return Math.min(length, (int) -position & (type.bytes() - 1));
    }

    private static byte byteAt(ElementType type, Object array, long position) {
        return (byte) (bits(array, (int) (position >>> type.shift)) >>> bitOf(type, position));
    }

    private static void setByte(ElementType type, Object array, long position, byte value) {
        int index = (int) (position >>> type.shift);
        int bit = bitOf(type, position);
        setBits(array, index, (bits(array, index) & ~(0xFFL << bit)) | (value & 0xFFL) << bit);
    }

    private static int bitOf(ElementType type, long position) {
        return ((int) position & (type.bytes() - 1)) * Byte.SIZE;
    }

    private static long bits(Object array, int index) {
        if (array instanceof long[] longs) {
            return longs[index];
        } else if (array instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[index]);
        } else if (array instanceof int[] ints) {
            return ints[index];
        }
        return Float.floatToRawIntBits(((float[]) array)[index]);
    }

    private static void setBits(Object array, int index, long bits) {
        if (array instanceof long[] longs) {
            longs[index] = bits;
        } else if (array instanceof double[] doubles) {
            doubles[index] = Double.longBitsToDouble(bits);
        } else if (array instanceof int[] ints) {
            ints[index] = (int) bits;
        } else {
            ((float[]) array)[index] = Float.intBitsToFloat((int) bits);
        }
    }

    /** One region's memory as each type of element. An index counts elements of the array's type. */
    static final class Views {
        private final IntBuffer ints;
        private final LongBuffer longs;
        private final FloatBuffer floats;
        private final DoubleBuffer doubles;

        Views(ByteBuffer memory) {
            this.ints = memory.asIntBuffer();
            this.longs = memory.asLongBuffer();
            this.floats = memory.asFloatBuffer();
            this.doubles = memory.asDoubleBuffer();
        }

        void put(int index, Object src, int offset, int count) {
            if (src instanceof long[] array) {
                longs.put(index, array, offset, count);
            } else if (src instanceof double[] array) {
                doubles.put(index, array, offset, count);
            } else if (src instanceof int[] array) {
                ints.put(index, array, offset, count);
            } else {
                floats.put(index, (float[]) src, offset, count);
            }
        }

        void get(int index, Object dst, int offset, int count) {
            if (dst instanceof long[] array) {
                longs.get(index, array, offset, count);
            } else if (dst instanceof double[] array) {
                doubles.get(index, array, offset, count);
            } else if (dst instanceof int[] array) {
                ints.get(index, array, offset, count);
            } else {
                floats.get(index, (float[]) dst, offset, count);
            }
        }
    }
}
