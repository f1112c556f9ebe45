package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Atomic addition to a number in shared memory. */
public final class AtomicSum {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, LITTLE_ENDIAN);

    private AtomicSum() {}

    /** Adds an element of an array of ints, longs, floats or doubles to the aligned number of that type at an offset. */
    public static void add(Region region, int offset, Object array, int index) {
        if (array instanceof long[] longs) {
            region.getAndAddLong(offset, longs[index]);
        } else if (array instanceof int[] ints) {
            int unused = (int) INT.getAndAdd(region.buffer(), offset, ints[index]);
        } else if (array instanceof double[] doubles) {
            addDouble(region, offset, doubles[index]);
        } else {
            addFloat(region, offset, ((float[]) array)[index]);
        }
    }

    private static void addDouble(Region region, int offset, double addend) {
        long seen;
        long sum;
        do {
            seen = region.getLongAcquire(offset);
            sum = Double.doubleToRawLongBits(Double.longBitsToDouble(seen) + addend);
        } while (!region.compareAndSetLong(offset, seen, sum));
    }

    private static void addFloat(Region region, int offset, float addend) {
        int seen;
        int sum;
        do {
            seen = (int) INT.getAcquire(region.buffer(), offset);
            sum = Float.floatToRawIntBits(Float.intBitsToFloat(seen) + addend);
        } while (!INT.compareAndSet(region.buffer(), offset, seen, sum));
    }
}
