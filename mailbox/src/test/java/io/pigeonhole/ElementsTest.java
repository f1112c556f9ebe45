package io.pigeonhole;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.ElementType;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ElementsTest {
    private static final int BYTES = 96;

    private final Random random = new Random(17);
    private final Region region = new Region(ByteBuffer.allocateDirect(2 * BYTES));

    @Test
    void aViewMovesOnlyWithinItsArray() {
        Elements view = Elements.of(new double[24]);
        view.setRange(16, 8);
        assertThrows(IndexOutOfBoundsException.class, () -> view.setRange(17, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> Elements.of(new int[3], 1, -1));
        assertEquals("double[16, 24)", view.toString());
        assertEquals(Double.BYTES, view.elementBytes());
    }

    @ParameterizedTest
    @EnumSource
    void anyRangeOfBytesIsCopiedAndNoOther(ElementType type) {
        for (int trial = 0; trial < 2000; trial++) {
            int position = random.nextInt(BYTES + 1);
            int length = random.nextInt(BYTES - position + 1);
            int at = random.nextInt(BYTES);
            byte[] inner = noise(BYTES);
            byte[] outer = noise(2 * BYTES);

            byte[] expected = outer.clone();
            System.arraycopy(inner, position, expected, at, length);
            byte[] actual = outer.clone();
            ArrayCopy.toBytes(arrayOf(type, inner), position, actual, at, length);
            assertArrayEquals(expected, actual);
            region.putBytes(0, outer, 0, outer.length);
            ArrayCopy.put(region, at, arrayOf(type, inner), position, length);
            region.getBytes(0, actual, 0, actual.length);
            assertArrayEquals(expected, actual);

            Object fromBytes = arrayOf(type, inner);
            Object fromRegion = arrayOf(type, inner);
            ArrayCopy.fromBytes(outer, at, fromBytes, position, length);
            region.putBytes(0, outer, 0, outer.length);
            ArrayCopy.get(region, at, fromRegion, position, length);
            System.arraycopy(outer, at, inner, position, length);
            Object wanted = arrayOf(type, inner);
            assertArrayEquals(new Object[] {wanted, wanted}, new Object[] {fromBytes, fromRegion});
        }
    }

    @ParameterizedTest
    @EnumSource
    void noCopyReachesOutside(ElementType type) {
        Object array = arrayOf(type, new byte[BYTES]);
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.put(region, 0, array, 1, BYTES));
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.put(region, BYTES + 1, array, 0, BYTES));
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.get(region, 0, array, -1, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.get(region, -1, array, 0, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.toBytes(array, 0, new byte[7], 0, 8));
        assertThrows(IndexOutOfBoundsException.class, () -> ArrayCopy.fromBytes(new byte[8], 0, array, BYTES - 7, 8));
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static Object arrayOf(ElementType type, byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        int count = bytes.length >> type.shift;
        return switch (type) {
            case BYTE -> bytes.clone();
            case INT -> IntBuffer.allocate(count).put(buffer.asIntBuffer()).array();
            case LONG -> LongBuffer.allocate(count).put(buffer.asLongBuffer()).array();
            case FLOAT ->
                FloatBuffer.allocate(count).put(buffer.asFloatBuffer()).array();
            case DOUBLE ->
                DoubleBuffer.allocate(count).put(buffer.asDoubleBuffer()).array();
        };
    }
}
