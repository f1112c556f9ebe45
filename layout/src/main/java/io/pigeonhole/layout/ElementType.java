package io.pigeonhole.layout;

import java.util.Locale;

/** The kinds of primitive array that can travel. An element is stored as its little-endian bits. */
public enum ElementType {
    BYTE(0),
    INT(2),
    LONG(3),
    FLOAT(2),
    DOUBLE(3);

    /** Shifts a number of elements to a number of bytes. */
    public final int shift;

    ElementType(int shift) {
        this.shift = shift;
    }

    /** The type of an array's elements. */
    public static ElementType of(Object array) {
        if (array instanceof byte[]) {
            return BYTE;
        } else if (array instanceof long[]) {
            return LONG;
        } else if (array instanceof double[]) {
            return DOUBLE;
        } else if (array instanceof int[]) {
            return INT;
        } else if (array instanceof float[]) {
            return FLOAT;
        }
        throw new IllegalArgumentException("not an array of elements: " + array.getClass());
    }

    /** The size of one element. */
    public int bytes() {
        return 1 << shift;
    }

    /** The type's name in Java source. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
