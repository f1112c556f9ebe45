package io.pigeonhole;

import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.protocol.BatchWriter;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.agrona.DirectBuffer;

/** The checks of a send's arguments, and the words for a refusal. The copy that follows them checks nothing. */
final class SendChecks {
    private static final String NULL_SOURCE = "the source is null";

    private SendChecks() {}

    static void checkRange(ByteBuffer src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).limit(), offset, length);
    }

    static void checkRange(byte[] src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).length, offset, length);
    }

    static void checkRange(DirectBuffer src, int offset, int length) {
        checkRange(Objects.requireNonNull(src, NULL_SOURCE).capacity(), offset, length);
    }

    private static void checkRange(int size, int offset, int length) {
        if ((offset | length) < 0 || length > size - offset) {
            Objects.checkFromIndexSize(offset, length, size);
        }
    }

    static void checkTag(int tag) {
        if ((tag & ~Frame.MAX_TAG) != 0) {
            throw badTag(tag);
        }
    }

    private static IllegalArgumentException badTag(int tag) {
        return new IllegalArgumentException("the tag must be from 0 to " + Frame.MAX_TAG + ", not " + tag);
    }

    static IllegalArgumentException badLength(int length, int limit, SenderAttachment attachment) {
        return new IllegalArgumentException(
                length < 0
                        ? "the length must be from 0 to " + limit + ", not " + length
                        : "a message of " + length + " bytes is above the limit of " + limit + " in " + attachment.files
                                + ", a quarter of a slot; " + remedy(length));
    }

    /** The room that a batch reserves, which is within the ring's limit. */
    static int roomForBatch(int messages, int bytes, Ring ring, SenderAttachment attachment) {
        long room = BatchWriter.roomFor(messages, bytes);
        if (messages < 1 || bytes < 0 || bytes > ring.maxMessageBytes() || room > ring.maxFrameBytes()) {
            throw badBatch(messages, bytes, ring, attachment);
        }
        return (int) room;
    }

    private static IllegalArgumentException badBatch(int messages, int bytes, Ring ring, SenderAttachment attachment) {
        if (messages < 1 || bytes < 0) {
            return new IllegalArgumentException("a batch needs maxMessages of 1 or more and maxBytes of 0 or more, not "
                    + messages + " and " + bytes);
        }
        if (bytes > ring.maxMessageBytes() && messages == 1) {
            return badLength(bytes, ring.maxMessageBytes(), attachment);
        }
        long room = BatchWriter.roomFor(messages, bytes);
        return new IllegalArgumentException("a batch of " + messages + " messages and " + bytes + " bytes may take "
                + room + " bytes with its framing, above the limit of " + ring.maxFrameBytes() + " in "
                + attachment.files
                + ", about a quarter of a slot; " + remedy(Math.max(bytes, room - Frame.LINE)));
    }

    private static String remedy(long payloadBytes) {
        return payloadBytes > Ring.maxMessageBytes(Geometry.MAX_SLOT_BYTES)
                ? "split it, as even the largest MailboxOptions.withSlotBytes cannot hold it"
                : "create the mailbox with MailboxOptions.withSlotBytes(" + Long.highestOneBit(payloadBytes - 1) * 8
                        + ") or more";
    }
}
