package io.pigeonhole;

import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/**
 * Gives a handler messages that come from a file or a socket, as a receiver would and without allocating. It is for
 * adapters, and belongs to one thread at a time.
 *
 * <pre>{@code
 * feeder.payload().put(0, bytes);
 * feeder.from("gateway", slot, position).deliver(handler, tag, bytes.length, false);
 * }</pre>
 */
public final class MessageFeeder {
    private static final int MAX_BYTES = 256 << 20;

    private final ByteBuffer payload;
    private final MessageView view;
    private int slot;
    private long position = 1;

    /**
     * Makes a feeder whose messages come from an unnamed sender, at position 1 of slot 0.
     *
     * @param maxMessageBytes the largest payload, up to 256 MiB
     * @throws IllegalArgumentException if the size is out of range
     */
    public MessageFeeder(int maxMessageBytes) {
        if (maxMessageBytes < 0 || maxMessageBytes > MAX_BYTES) {
            throw new IllegalArgumentException("the size must be from 0 to " + MAX_BYTES + ", not " + maxMessageBytes);
        }
        ByteBuffer memory = ByteBuffer.allocateDirect(Frame.bytes(maxMessageBytes) + Frame.LINE)
                .alignedSlice(Frame.LINE);
        this.payload = memory.slice(0, maxMessageBytes).order(ByteOrder.LITTLE_ENDIAN);
        this.view = new MessageView(new Region(memory), "a message is valid only inside its handler", null);
    }

    /** {@return the direct, little-endian buffer at whose start the next payload goes; the same one each time} */
    public ByteBuffer payload() {
        return payload;
    }

    /**
     * Sets where the next messages say that they come from.
     *
     * @param senderName their {@link Message#senderName}
     * @param slot their {@link Message#slot}
     * @param position their {@link Message#position}
     * @return this feeder
     */
    public MessageFeeder from(String senderName, int slot, long position) {
        view.name(Objects.requireNonNull(senderName, "senderName"));
        this.slot = slot;
        this.position = position;
        return this;
    }

    /**
     * Runs a handler on the first bytes of {@link #payload}. Its message is valid only until it returns.
     *
     * @param handler takes the message, on this thread; what it throws reaches the caller
     * @param tag from 0 to {@link Sender#MAX_TAG}
     * @param length the payload's size in bytes
     * @param repeat the message's {@link Message#mayBeRepeat}
     * @return true if the message was handled, and false if the handler {@linkplain Message#defer deferred} it
     * @throws IllegalArgumentException if the tag is out of range
     * @throws IndexOutOfBoundsException if the length is not within {@link #payload}
     */
    public boolean deliver(MessageHandler handler, int tag, int length, boolean repeat) {
        SendChecks.checkTag(tag);
        Objects.checkFromIndexSize(0, length, payload.capacity());
        try {
            handler.onMessage(view.open(0, length, slot, tag, position, repeat));
            return view.close();
        } finally {
            view.close();
        }
    }
}
