package io.pigeonhole.testkit;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.call.CallHandler;
import io.pigeonhole.call.ServiceOptions;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.message.MessageFeeder;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.message.SendChecks;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A message that a test makes up and gives to the handler of a mailbox, a topic or a service. The handler gets a real
 * {@link Message}, so the Agrona and Chronicle views work on it.
 *
 * <pre>{@code
 * TestMessage order = TestMessage.of(ORDER, "buy 100".getBytes(UTF_8)).withSenderName("gateway");
 * order.deliverTo(book);
 * order.withRepeat().deliverTo(book);
 *
 * Message reply = TestMessage.of(PRICE, symbol).call(prices);
 * }</pre>
 *
 * It is immutable, and any thread may use it. Handlers run on the calling thread.
 */
public final class TestMessage {
    private final int tag;
    private final byte[] payload;
    private final String senderName;
    private final int slot;
    private final long position;
    private final boolean repeat;

    private TestMessage(int tag, byte[] payload, String senderName, int slot, long position, boolean repeat) {
        this.tag = tag;
        this.payload = payload;
        this.senderName = senderName;
        this.slot = slot;
        this.position = position;
        this.repeat = repeat;
    }

    /**
     * Makes a message from an unnamed sender, at position 1 of slot 0, that is no repeat.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}
     * @param payload the whole message, which is copied
     * @return the message
     * @throws IllegalArgumentException if the tag is out of range
     */
    public static TestMessage of(int tag, byte[] payload) {
        SendChecks.checkTag(tag);
        return new TestMessage(tag, Objects.requireNonNull(payload, "payload").clone(), "", 0, 1, false);
    }

    /**
     * As {@link #of(int, byte[])}, with a payload that is written in place, as by a sender's own encoder.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}
     * @param maxLength the size of the claim, up to 64 MiB
     * @param writer fills the claim and commits it, before this method returns
     * @return the message that was committed
     * @throws IllegalArgumentException if the tag or the length is out of range, or the writer did not commit
     */
    public static TestMessage of(int tag, int maxLength, Consumer<Claim> writer) {
        byte[] payload = CapturedClaim.capture(maxLength, 1, writer, () -> {});
        if (payload == null) {
            throw new IllegalArgumentException("the writer left no message; end it with claim.commit(length)");
        }
        return of(tag, payload);
    }

    /**
     * Sets {@link Message#senderName}.
     *
     * @param name up to 96 bytes in UTF-8
     * @return a copy with this name
     * @throws IllegalArgumentException if no sender could have that name
     */
    public TestMessage withSenderName(String name) {
        Names.checkPeerName("sender", name);
        return new TestMessage(tag, payload, name, slot, position, repeat);
    }

    /**
     * Sets {@link Message#slot} and {@link Message#position}, by which a handler can recognize a repeat.
     *
     * @param slot 0 or more; a topic's messages have 0
     * @param position 1 or more; in a topic it is the message's number
     * @return a copy at this place
     * @throws IllegalArgumentException if either is out of range
     */
    public TestMessage withPosition(int slot, long position) {
        if (slot < 0 || position < 1) {
            throw new IllegalArgumentException(
                    "the slot must be 0 or more and the position 1 or more, not " + slot + " and " + position);
        }
        return new TestMessage(tag, payload, senderName, slot, position, repeat);
    }

    /**
     * Makes {@link Message#mayBeRepeat} true, as after a receiver's death.
     *
     * @return a copy with this mark
     */
    public TestMessage withRepeat() {
        return new TestMessage(tag, payload, senderName, slot, position, true);
    }

    /**
     * Runs the handler of a mailbox or a topic. As in production, its message is valid only until it returns.
     *
     * @param handler takes the message; what it throws reaches the caller
     * @return true if the message was handled, and false if the handler {@linkplain Message#defer deferred} it
     */
    public boolean deliverTo(MessageHandler handler) {
        return feeder(MessageView.IN_HANDLER, null).deliver(handler, tag, payload.length, repeat);
    }

    /**
     * Runs the handler of a service, with as much room for the reply as a default service gives.
     *
     * @param handler takes this message as its request; what it throws reaches the caller unchanged
     * @return the reply, which stays valid; it is empty if the handler did not commit
     */
    public Message call(CallHandler handler) {
        return call(handler, ServiceOptions.defaults().maxMessageBytes());
    }

    /**
     * Runs the handler of a service. As in production, its request is valid only until it commits the reply.
     *
     * @param handler takes this message as its request; what it throws reaches the caller unchanged
     * @param maxReplyBytes the room for the reply, up to 64 MiB
     * @return the reply, which stays valid; it is empty if the handler did not commit
     * @throws IllegalArgumentException if the room is out of range
     */
    public Message call(CallHandler handler, int maxReplyBytes) {
        MessageFeeder feeder = feeder(MessageView.UNTIL_REPLY, MessageView.CALL_CANNOT_WAIT);
        try {
            Message request = feeder.open(tag, payload.length, repeat);
            byte[] reply = CapturedClaim.capture(
                    maxReplyBytes, position, claim -> handler.onCall(request, claim), feeder::close);
            return new TestMessage(tag, reply == null ? new byte[0] : reply, "", slot, position, false).toMessage();
        } finally {
            feeder.close();
        }
    }

    /**
     * Gives the message itself, for code that takes one and is no handler, such as a decoder.
     *
     * @return a new message, which stays valid and cannot be deferred
     */
    public Message toMessage() {
        return feeder("", "only a handler can defer a message; run it by TestMessage.deliverTo")
                .open(tag, payload.length, repeat);
    }

    private MessageFeeder feeder(String lifetime, @Nullable String deferRefusal) {
        MessageFeeder feeder = new MessageFeeder(payload.length, lifetime, deferRefusal);
        feeder.payload().put(0, payload);
        return feeder.from(senderName, slot, position);
    }
}
