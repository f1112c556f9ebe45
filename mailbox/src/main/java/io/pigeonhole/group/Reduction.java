package io.pigeonhole.group;

import io.pigeonhole.internal.group.collectives.Arithmetic;

/** The usual ways to combine the ranks' values: in rank order, as Java's own operators do. Bytes are signed. */
public enum Reduction implements Reducer<Object> {
    /** The sum, as by {@code +}: an integer wraps on overflow. */
    SUM,
    /** The least value, as by {@code Math.min}: any NaN makes the result NaN. */
    MIN,
    /** The greatest value, as by {@code Math.max}: any NaN makes the result NaN. */
    MAX,
    /** The product, as by {@code *}: an integer wraps on overflow. */
    PRODUCT,
    /** The bits that are set in all values, which must be integers. */
    AND,
    /** The bits that are set in any value, which must be an integer. */
    OR,
    /** The bits that are set in an odd number of the values, which must be integers. */
    XOR,
    /**
     * Of pairs of elements, each a value and then its location, the pair with the value that {@link #MIN} chooses. Of
     * equal values, the least location wins. A location is any number, such as a rank or an index.
     */
    MIN_LOCATION,
    /** As {@link #MIN_LOCATION}, for the value that {@link #MAX} chooses. The least location still wins a tie. */
    MAX_LOCATION;

    /**
     * Combines the first {@code count} elements of two arrays of one type, any that {@link io.pigeonhole.Elements} views.
     *
     * @throws IllegalArgumentException if this is bitwise and the elements are not integers
     */
    @Override
    public void combine(Object result, Object next, int count) {
        Arithmetic.combine(this, result, next, count);
    }

    /** {@return 2 for the pairs of a value and its location, and otherwise 1} */
    @Override
    public int width() {
        return this == MIN_LOCATION || this == MAX_LOCATION ? 2 : 1;
    }
}
