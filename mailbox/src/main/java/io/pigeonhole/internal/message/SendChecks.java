package io.pigeonhole.internal.message;

import io.pigeonhole.layout.Frame;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.DirectBuffer;

/** The checks of a send's arguments, for every shape. The copy that follows them checks nothing. */
public final class SendChecks {
    private static final String NULL_SOURCE = "the source is null";

    private SendChecks() {}

    public static void checkRange(ByteBuffer src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).limit(), offset, length);
    }

    public static void checkRange(byte[] src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).length, offset, length);
    }

    public static void checkRange(DirectBuffer src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).capacity(), offset, length);
    }

    private static void checkRange(int size, int offset, int length) {
        if ((offset | length) < 0 || length > size - offset) {
            Objects.checkFromIndexSize(offset, length, size);
        }
    }

    public static void checkTag(int tag) {
        if ((tag & ~Frame.MAX_TAG) != 0) {
            throw badTag(tag);
        }
    }

    private static IllegalArgumentException badTag(int tag) {
        return new IllegalArgumentException("the tag must be from 0 to " + Frame.MAX_TAG + ", not " + tag);
    }
}
