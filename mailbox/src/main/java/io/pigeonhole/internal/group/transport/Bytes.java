package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import java.nio.ByteBuffer;
import java.util.Objects;

/** Copies to and from a caller's memory, which is a {@code byte[]} or a {@code ByteBuffer}. */
public final class Bytes {
    public static final byte[] NONE = {};

    private Bytes() {}

    static void write(Claim claim, int at, Object src, int offset, int length) {
        if (src instanceof byte[] array) {
            claim.putBytes(at, array, offset, length);
        } else {
            claim.putBytes(at, (ByteBuffer) src, offset, length);
        }
    }

    public static void read(Message message, int at, Object dst, int offset, int length) {
        if (dst instanceof byte[] array) {
            message.getBytes(at, array, offset, length);
        } else {
            message.getBytes(at, (ByteBuffer) dst, offset, length);
        }
    }

    public static void copy(byte[] src, Object dst, int offset, int length) {
        if (dst instanceof byte[] array) {
            System.arraycopy(src, 0, array, offset, length);
        } else {
            ((ByteBuffer) dst).put(offset, src, 0, length);
        }
    }

    /** Whether the caller has lowered a buffer's limit below an index that was checked at the start. */
    public static boolean hasShrunk(Object memory, int end) {
        return memory instanceof ByteBuffer buffer && buffer.limit() < end;
    }

    public static MailboxException shrinkage() {
        return new MailboxException(
                "the buffer's limit was lowered while in use; leave it alone until its operation has finished");
    }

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
