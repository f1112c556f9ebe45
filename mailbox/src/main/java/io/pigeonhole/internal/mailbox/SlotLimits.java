package io.pigeonhole.internal.mailbox;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.protocol.BatchWriter;

/** What is too large for a slot, and the words for its refusal. */
public final class SlotLimits {
    private SlotLimits() {}

    public static IllegalArgumentException badLength(int length, int limit, SenderAttachment attachment) {
        return new IllegalArgumentException(
                length < 0
                        ? "the length must be from 0 to " + limit + ", not " + length
                        : "a message of " + length + " bytes is above the limit of " + limit + " in " + attachment.files
                                + ", a quarter of a slot; " + remedy(length));
    }

    /** The room that a batch reserves, which is within the ring's limit. */
    public static int roomForBatch(int messages, int bytes, Ring ring, SenderAttachment attachment) {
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
