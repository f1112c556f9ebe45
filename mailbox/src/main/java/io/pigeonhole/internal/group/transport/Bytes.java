package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Claim;
import io.pigeonhole.Elements;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.internal.message.RootAccess;
import io.pigeonhole.layout.ArrayCopy;
import io.pigeonhole.layout.ElementType;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * Copies to and from a caller's memory, which is a {@code ByteBuffer} or the array of an {@link Elements}. A position
 * in it counts bytes.
 */
public final class Bytes {
    public static final byte[] NONE = {};

    private Bytes() {}

    public static long position(Elements elements) {
        return (long) elements.offset() * elements.elementBytes();
    }

    public static long length(Elements elements) {
        return (long) elements.count() * elements.elementBytes();
    }

    static int elementBytes(Object memory) {
        return memory instanceof byte[] || memory instanceof ByteBuffer
                ? 1
                : ElementType.of(memory).bytes();
    }

    static void write(Claim claim, int at, Object src, long position, int length) {
        if (src instanceof byte[] array) {
            claim.putBytes(at, array, (int) position, length);
        } else if (src instanceof ByteBuffer buffer) {
            claim.putBytes(at, buffer, (int) position, length);
        } else {
            RootAccess.INSTANCE.putArray(claim, at, src, position, length);
        }
    }

    public static void read(Message message, int at, Object dst, long position, int length) {
        if (dst instanceof byte[] array) {
            message.getBytes(at, array, (int) position, length);
        } else if (dst instanceof ByteBuffer buffer) {
            message.getBytes(at, buffer, (int) position, length);
        } else {
            RootAccess.INSTANCE.getArray(message, at, dst, position, length);
        }
    }

    public static void copy(byte[] src, Object dst, long position, int length) {
        if (dst instanceof byte[] array) {
            System.arraycopy(src, 0, array, (int) position, length);
        } else if (dst instanceof ByteBuffer buffer) {
            buffer.put((int) position, src, 0, length);
        } else {
            ArrayCopy.fromBytes(src, 0, dst, position, length);
        }
    }

    /** Whether the caller has lowered a buffer's limit below an index that was checked at the start. */
    public static boolean hasShrunk(Object memory, long end) {
        return memory instanceof ByteBuffer buffer && buffer.limit() < end;
    }

    public static MailboxException shrinkage() {
        return new MailboxException(
                "the buffer's limit was lowered while in use; leave it alone until its operation has finished");
    }

    /** Checks a range of a {@code byte[]} or a {@code ByteBuffer}. An {@link Elements} has checked its own. */
    public static void checkSource(Object src, int offset, int length) {
        Objects.checkFromIndexSize(
                offset, length, src instanceof byte[] array ? array.length : ((ByteBuffer) src).limit());
    }

    public static void checkDestination(Object dst, int offset, int length) {
        checkSource(dst, offset, length);
        if (dst instanceof ByteBuffer buffer && buffer.isReadOnly()) {
            throw new IllegalArgumentException("the buffer is read-only; receive into a writable one");
        }
    }
}
