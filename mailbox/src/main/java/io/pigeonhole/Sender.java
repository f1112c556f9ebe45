package io.pigeonhole;

import static io.pigeonhole.internal.message.PayloadWriter.copy;
import static io.pigeonhole.internal.message.SendChecks.checkRange;

import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Frame;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages into its own slot of a mailbox, with or without a receiver. They arrive whole and in order, and
 * outlive this process. A sender belongs to one thread at a time; {@link SharedSender} serves many.
 *
 * <p>Each message has a tag from 0 to {@link #MAX_TAG}, whose meaning is yours, and a position, which grows with each
 * message in the slot.
 */
public final class Sender extends SendSteps implements AutoCloseable {
    /** What {@code trySend} returns when the slot has no room. Nothing was sent. */
    public static final long FULL = -1;

    /** The largest tag. */
    public static final int MAX_TAG = Frame.MAX_TAG;

    private @Nullable SharedSender shared;

    Sender(SenderAttachment attachment) {
        super(attachment);
    }

    /**
     * Sends a message from a buffer if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, ByteBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publish(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Sends a message from an array if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, byte[] src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publish(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Sends a message from an Agrona buffer if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publish(tag, copy(ringForAgrona, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Sends on the tag and payload of a received message if there is room. It never waits.
     *
     * @param message one that a handler has in hand, from a mailbox, a call or a topic
     * @return the new message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if it is longer than {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(Message message) {
        return trySend(message.tag(), message.slotBuffer(), message.slotOffset(), message.length());
    }

    /**
     * Sends on the tag and payload of a received message, waiting for room.
     *
     * @param message one that a handler has in hand, from a mailbox, a call or a topic
     * @param timeout how long to wait for room
     * @return the new message's position, above 0
     * @throws IllegalArgumentException if it is longer than {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(Message message, Duration timeout) {
        return send(message.tag(), message.slotBuffer(), message.slotOffset(), message.length(), timeout);
    }

    /**
     * Sends a message with tag 0, waiting for room for as long as it takes.
     *
     * @param payload the whole message
     * @return the message's position, above 0
     * @throws IllegalArgumentException if it is longer than {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(byte[] payload) {
        return send(0, payload, 0, payload.length, Backoff.FOREVER);
    }

    /**
     * Sends a message from a buffer, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = trySend(tag, src, offset, length);
        return position != FULL ? position : withRoom(length, timeout).trySend(tag, src, offset, length);
    }

    /**
     * Sends a message from an array, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = trySend(tag, src, offset, length);
        return position != FULL ? position : withRoom(length, timeout).trySend(tag, src, offset, length);
    }

    /**
     * Sends a message from an Agrona buffer, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = trySend(tag, src, offset, length);
        return position != FULL ? position : withRoom(length, timeout).trySend(tag, src, offset, length);
    }

    /**
     * Reserves room to write a message in place. Nothing else can be sent until the claim is committed or closed. All
     * of the room stays taken until the receiver passes it, even after a short commit or an abort.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param maxLength the most bytes that will be written
     * @return this sender's one reused claim, or null if the slot has no room
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public @Nullable Claim tryClaim(int tag, int maxLength) {
        return openClaim(tag, maxLength);
    }

    /**
     * As {@link #tryClaim}, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param maxLength the most bytes that will be written
     * @param timeout how long to wait for room
     * @return this sender's one reused claim
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public Claim claim(int tag, int maxLength, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        while (openClaim(tag, maxLength) == null) {
            awaitRoom(maxLength, timeout);
        }
        return claim;
    }

    /**
     * Reserves room for several messages that arrive all or not at all. Nothing else can be sent until the batch is
     * committed or closed. Room that the batch does not use stays free.
     *
     * @param maxMessages the most messages that will be added, at least 1
     * @param maxBytes the most that their payloads will add up to
     * @return this sender's one reused batch, or null if the slot has no room
     * @throws IllegalArgumentException giving the limit, if such a batch can never fit. Its payloads, with 71 bytes for
     *     each message, may take a quarter of the slot
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public @Nullable Batch tryBatch(int maxMessages, int maxBytes) {
        return openBatch(maxMessages, maxBytes) ? batch : null;
    }

    /**
     * As {@link #tryBatch}, waiting for room.
     *
     * @param maxMessages the most messages that will be added, at least 1
     * @param maxBytes the most that their payloads will add up to
     * @param timeout how long to wait for room
     * @return this sender's one reused batch
     * @throws IllegalArgumentException giving the limit, if such a batch can never fit
     * @throws IllegalStateException if this sender is closed, or has an open claim or batch
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public Batch batch(int maxMessages, int maxBytes, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        if (tryBatch(maxMessages, maxBytes) == null) {
            awaitBatch(maxMessages, maxBytes, timeout);
        }
        return batch;
    }

    /** {@return whether this, or its mailbox, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Gives up the slot, from any thread. Unread messages stay. A call or claim in progress may finish, and the slot is
     * held until it does.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return attachment.toString();
    }

    synchronized SharedSender share() {
        guard.checkOpen();
        if (shared == null) {
            shared = new SharedSender(this);
        }
        return shared;
    }

    private Sender withRoom(int length, Duration timeout) {
        awaitRoom(length, timeout);
        return this;
    }
}
