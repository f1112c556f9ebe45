package io.pigeonhole;

import io.pigeonhole.layout.ElementType;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * A range of a {@code byte[]}, {@code int[]}, {@code long[]}, {@code float[]} or {@code double[]}, for groups and
 * windows to read or fill. It is a view: it copies nothing, and shows every change to its array.
 *
 * <pre>{@code
 * double[] grid = new double[rows * columns];
 * Elements row = Elements.of(grid, 0, columns);
 * for (int r = 0; r < rows; r++) {
 *     row.setRange(r * columns, columns);
 *     // pass row to a send, a collective or a window
 * }
 * }</pre>
 *
 * Offsets and counts are in elements. In a message or a window, each element is its little-endian bits. Keep a view and
 * {@linkplain #setRange move it}, and a loop allocates nothing. A view is not safe for threads to move while others use
 * it.
 */
public final class Elements {
    private final Object array;
    private final ElementType type;
    private int offset;
    private int count;

    private Elements(Object array, ElementType type, int offset, int count) {
        this.array = Objects.requireNonNull(array, "array");
        this.type = type;
        setRange(offset, count);
    }

    /**
     * {@return a view of a whole array}
     *
     * @param array the array to view
     */
    public static Elements of(byte[] array) {
        return of(array, 0, array.length);
    }

    /**
     * {@return a view of a part of an array}
     *
     * @param array the array to view
     * @param offset the index of the first element
     * @param count the number of elements, which may be 0
     * @throws IndexOutOfBoundsException if the range is not within the array
     */
    public static Elements of(byte[] array, int offset, int count) {
        return new Elements(array, ElementType.BYTE, offset, count);
    }

    /** As {@link #of(byte[])}, for ints. */
    public static Elements of(int[] array) {
        return of(array, 0, array.length);
    }

    /** As {@link #of(byte[], int, int)}, for ints. */
    public static Elements of(int[] array, int offset, int count) {
        return new Elements(array, ElementType.INT, offset, count);
    }

    /** As {@link #of(byte[])}, for longs. */
    public static Elements of(long[] array) {
        return of(array, 0, array.length);
    }

    /** As {@link #of(byte[], int, int)}, for longs. */
    public static Elements of(long[] array, int offset, int count) {
        return new Elements(array, ElementType.LONG, offset, count);
    }

    /** As {@link #of(byte[])}, for floats. */
    public static Elements of(float[] array) {
        return of(array, 0, array.length);
    }

    /** As {@link #of(byte[], int, int)}, for floats. */
    public static Elements of(float[] array, int offset, int count) {
        return new Elements(array, ElementType.FLOAT, offset, count);
    }

    /** As {@link #of(byte[])}, for doubles. */
    public static Elements of(double[] array) {
        return of(array, 0, array.length);
    }

    /** As {@link #of(byte[], int, int)}, for doubles. */
    public static Elements of(double[] array, int offset, int count) {
        return new Elements(array, ElementType.DOUBLE, offset, count);
    }

    /**
     * Moves this view to another range of the same array.
     *
     * @param offset the index in the array of the first element
     * @param count the number of elements, which may be 0
     * @throws IndexOutOfBoundsException if the range is not within the array; then the view stays as it was
     */
    public void setRange(int offset, int count) {
        this.offset = Objects.checkFromIndexSize(offset, count, Array.getLength(array));
        this.count = count;
    }

    /** {@return the very array that this views} Cast it to its type. */
    public Object array() {
        return array;
    }

    /** {@return the index in the array of the first element} */
    public int offset() {
        return offset;
    }

    /** {@return the number of elements} */
    public int count() {
        return count;
    }

    /** {@return the size in bytes of one element: 1, 4 or 8} */
    public int elementBytes() {
        return type.bytes();
    }

    /** Names the type and the range, such as {@code double[16, 24)}. */
    @Override
    public String toString() {
        return type + "[" + offset + ", " + (offset + count) + ")";
    }
}
