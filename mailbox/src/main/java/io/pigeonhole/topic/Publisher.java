package io.pigeonhole.topic;

import static io.pigeonhole.internal.message.PayloadWriter.copy;
import static io.pigeonhole.internal.message.SendChecks.checkRange;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.topic.PublisherAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages into a topic's ring, with or without subscribers. Only a lossless subscriber can make it wait. A
 * publisher belongs to one thread at a time.
 *
 * <p>Each message has a tag, whose meaning is yours, and a number. The numbers start at 1, and the next publisher goes
 * on with them, however this one ends.
 */
public final class Publisher extends PublishSteps implements AutoCloseable {
    /** What {@code tryPublish} returns when a lossless subscriber is a whole ring behind. Nothing was published. */
    public static final long FULL = -1;

    Publisher(PublisherAttachment attachment) {
        super(attachment);
    }

    /**
     * Publishes a message from a buffer if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's number, or {@link #FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public long tryPublish(int tag, ByteBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publishReserved(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes a message from an array if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's number, or {@link #FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public long tryPublish(int tag, byte[] src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publishReserved(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes a message from an Agrona buffer if there is room. It never waits.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's number, or {@link #FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public long tryPublish(int tag, DirectBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        try {
            return at == NO_ROOM ? FULL : publishReserved(tag, copy(ringForAgrona, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes the tag and payload of a received message if there is room. It never waits.
     *
     * @param message one that a handler has in hand, from a mailbox, a call or another topic
     * @return the message's number, or {@link #FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public long tryPublish(Message message) {
        return tryPublish(message.tag(), message.slotBuffer(), message.slotOffset(), message.length());
    }

    /**
     * Publishes a message with tag 0, waiting for room for as long as it takes.
     *
     * @param payload the whole message
     * @return the message's number
     * @throws IllegalArgumentException if it is longer than {@link #maxMessageBytes}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public long publish(byte[] payload) {
        return publish(0, payload, 0, payload.length, Backoff.FOREVER);
    }

    /**
     * Publishes a message from a buffer, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's number
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxTimeoutException naming the subscriber that kept the ring full; nothing was published
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public long publish(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        checkRange(src, offset, length);
        int at = reserve(tag, length, timeout);
        try {
            return publishReserved(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes a message from an array, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's number
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxTimeoutException naming the subscriber that kept the ring full; nothing was published
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public long publish(int tag, byte[] src, int offset, int length, Duration timeout) {
        checkRange(src, offset, length);
        int at = reserve(tag, length, timeout);
        try {
            return publishReserved(tag, copy(ring, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes a message from an Agrona buffer, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's number
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxTimeoutException naming the subscriber that kept the ring full; nothing was published
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public long publish(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        checkRange(src, offset, length);
        int at = reserve(tag, length, timeout);
        try {
            return publishReserved(tag, copy(ringForAgrona, at, src, offset, length, owner));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Publishes the tag and payload of a received message, waiting for room.
     *
     * @param message one that a handler has in hand, from a mailbox, a call or another topic
     * @param timeout how long to wait for room
     * @return the message's number
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxTimeoutException naming the subscriber that kept the ring full; nothing was published
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public long publish(Message message, Duration timeout) {
        return publish(message.tag(), message.slotBuffer(), message.slotOffset(), message.length(), timeout);
    }

    /**
     * Reserves room to write a message in place. Its {@link Claim#commit} returns the message's number. Nothing else can
     * be published until the claim is committed or closed.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param maxLength the most that will be written
     * @return this publisher's one reused claim, or null if there is no room
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public @Nullable Claim tryClaim(int tag, int maxLength) {
        int at = tryReserve(tag, maxLength);
        try {
            return at == NO_ROOM ? null : claim.open(tag, at, maxLength);
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * As {@link #tryClaim}, waiting for room.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}, or within the latest table if the topic has one
     * @param maxLength the most that will be written
     * @param timeout how long to wait for room
     * @return this publisher's one reused claim
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IllegalStateException if this publisher is closed, or has an open claim
     * @throws MailboxTimeoutException naming the subscriber that kept the ring full; nothing was published
     * @throws MailboxException if the thread is interrupted, or the lock or the topic's files are lost
     */
    public Claim claim(int tag, int maxLength, Duration timeout) {
        int at = reserve(tag, maxLength, timeout);
        try {
            return claim.open(tag, at, maxLength);
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** {@return the number of the topic's last message, even if an earlier publisher's, or 0 before the first} */
    public long published() {
        return writer.published();
    }

    /**
     * Measures how much can be published before a lossless subscriber must move on. It never waits. A message takes its
     * length plus 8 bytes, rounded up to a multiple of 64, and is sure to fit if twice that is free.
     *
     * @return the free bytes; with no lossless subscriber, nearly the whole ring at all times
     * @throws IllegalStateException if this publisher is closed
     * @throws MailboxException if this publisher lost its lock and has been replaced
     */
    public int room() {
        guard.checkOpen();
        if (!attachment.files.memory.signals.isHeldBy(attachment.epoch)) {
            throw attachment.files.lostLock(attachment);
        }
        return writer.room();
    }

    /** {@return the largest payload: that of the latest table if the topic has one, or else a quarter of the ring} */
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** {@return whether this, or its topic, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Makes way for another publisher, from any thread. The messages stay. A call or claim in progress may finish, and
     * the topic is held until it does.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return attachment.toString();
    }
}
