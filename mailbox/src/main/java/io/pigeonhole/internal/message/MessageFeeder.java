package io.pigeonhole.internal.message;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes messages that no mailbox holds, in private memory, for the test kit and the journal. Only its making allocates. */
public final class MessageFeeder {
    private final ByteBuffer payload;
    private final MessageView view;
    private String senderName = "";
    private int slot;
    private long position = 1;

    /** Makes a feeder for the handler of a mailbox or a topic. */
    public MessageFeeder(int maxMessageBytes) {
        this(maxMessageBytes, MessageView.IN_HANDLER, null);
    }

    /** Makes a feeder whose messages have these errors, as a {@link MessageView} takes them. */
    public MessageFeeder(int maxMessageBytes, String lifetime, @Nullable String deferRefusal) {
        if (maxMessageBytes < 0) {
            throw new IllegalArgumentException("the size must be 0 or more, not " + maxMessageBytes);
        }
        Region memory = Region.forPayload(maxMessageBytes);
        this.payload = memory.view(0, maxMessageBytes).order(ByteOrder.LITTLE_ENDIAN);
        this.view = new MessageView(memory, lifetime, deferRefusal);
    }

    /** The direct, little-endian buffer at whose start the next payload goes. */
    public ByteBuffer payload() {
        return payload;
    }

    /** Sets where the next messages say that they come from. */
    @SuppressWarnings("ReferenceEquality") // it only spares a store
    public MessageFeeder from(String senderName, int slot, long position) {
        if (senderName != this.senderName) {
            this.senderName = senderName;
            view.name(senderName);
        }
        this.slot = slot;
        this.position = position;
        return this;
    }

    /** Shows the first bytes of {@link #payload} until {@link #close}. */
    public Message open(int tag, int length, boolean repeat) {
        SendChecks.checkTag(tag);
        Objects.checkFromIndexSize(0, length, payload.capacity());
        return view.open(0, length, slot, tag, position, repeat);
    }

    /** Ends the message, if one is open. */
    public void close() {
        view.close();
    }

    /** Runs a handler on the first bytes of {@link #payload}, and returns false if it deferred the message. */
    public boolean deliver(MessageHandler handler, int tag, int length, boolean repeat) {
        try {
            handler.onMessage(open(tag, length, repeat));
            return view.close();
        } finally {
            view.close();
        }
    }
}
