package io.pigeonhole;

import static io.pigeonhole.internal.message.PayloadWriter.copy;
import static io.pigeonhole.internal.message.SendChecks.checkRange;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.protocol.BatchWriter;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * Several messages that arrive all or not at all, even if the sender dies. The receiver sees nothing until
 * {@link #commit}, and then handles them as ordinary messages, in order. {@link #close} drops a batch that was not
 * committed. If an {@code add} throws, its message is left out and the batch stays open, so let the exception close the
 * batch unless the rest make sense without it. A batch belongs to the thread that is using its sender.
 *
 * <pre>{@code
 * try (Batch batch = sender.batch(2, bid.length + ask.length, timeout)) {
 *     batch.add(QUOTE, bid, 0, bid.length);
 *     batch.add(QUOTE, ask, 0, ask.length);
 *     batch.commit();
 * }
 * }</pre>
 */
public final class Batch implements AutoCloseable {
    private final SendSteps sender;
    private final BatchWriter writer;
    private final CloseGuard guard;
    private final Ring ring;
    private final ByteBuffer ringForAgrona;
    private final ClaimOwner owner;
    private final Claim claim;
    private boolean open;
    private int messagesLeft;
    private int bytesLeft;

    Batch(SendSteps sender, BatchWriter writer) {
        this.sender = sender;
        this.writer = writer;
        this.guard = sender.guard;
        this.ring = sender.ring;
        this.ringForAgrona = sender.ringForAgrona;
        this.owner = new Owner();
        this.claim = new Claim(owner, ring);
    }

    /** Returns whether the slot had room. */
    boolean open(int room, int maxMessages, int maxBytes) {
        open = writer.begin(room);
        messagesLeft = maxMessages;
        bytesLeft = maxBytes;
        return open;
    }

    /**
     * Copies a message from a buffer into the batch.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the position that the message will have once the batch is committed. In a batch that is dropped it
     *     means nothing
     * @throws IllegalArgumentException if the tag is out of range, or the message is more than the batch was opened for
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if the batch has ended, or has an open claim
     */
    public long add(int tag, ByteBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = take(tag, length);
        try {
            return writer.commit(tag, copy(ring, at, src, offset, length, owner), length);
        } catch (StackOverflowError e) {
            open = false;
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Copies a message from an array into the batch.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the position that the message will have once the batch is committed. In a batch that is dropped it
     *     means nothing
     * @throws IllegalArgumentException if the tag is out of range, or the message is more than the batch was opened for
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if the batch has ended, or has an open claim
     */
    public long add(int tag, byte[] src, int offset, int length) {
        checkRange(src, offset, length);
        int at = take(tag, length);
        try {
            return writer.commit(tag, copy(ring, at, src, offset, length, owner), length);
        } catch (StackOverflowError e) {
            open = false;
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Copies a message from an Agrona buffer into the batch.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the position that the message will have once the batch is committed. In a batch that is dropped it
     *     means nothing
     * @throws IllegalArgumentException if the tag is out of range, or the message is more than the batch was opened for
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if the batch has ended, or has an open claim
     */
    public long add(int tag, DirectBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = take(tag, length);
        try {
            return writer.commit(tag, copy(ringForAgrona, at, src, offset, length, owner), length);
        } catch (StackOverflowError e) {
            open = false;
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Takes room to write the next message in place. Committing the claim adds the message to the batch, and closing it
     * uncommitted leaves the message out. Either way it counts as one message of {@code maxLength} bytes.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param maxLength the most bytes that will be written
     * @return this batch's one reused claim
     * @throws IllegalArgumentException as {@link #add(int, ByteBuffer, int, int)} does
     * @throws IllegalStateException if the batch has ended, or has an open claim
     */
    public Claim claim(int tag, int maxLength) {
        return claim.open(tag, take(tag, maxLength), maxLength);
    }

    /**
     * Sends every message that was added, and ends the batch.
     *
     * @return the last message's position, for {@link Sender#awaitHandled}. A batch with no message returns 0,
     *     which is not a position
     * @throws IllegalStateException if the batch has ended, or has an open claim
     * @throws MailboxException if the sender has lost its slot since the batch was opened; nothing was sent
     */
    public long commit() {
        checkReady();
        open = false;
        try {
            sender.resumeOrThrow();
            return sender.end(writer.publish());
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** Drops all of the batch's messages, and any open claim, unless the batch has been committed. */
    @Override
    public void close() {
        if (open && !guard.abandoned) {
            claim.close();
            open = false;
            try {
                if (sender.resume()) {
                    writer.abort();
                    sender.end(0);
                }
            } catch (Error e) {
                guard.abandoned = guard.busy;
                throw e;
            }
        }
    }

    /** Counts a message against what was reserved, and returns its payload's offset. */
    private int take(int tag, int length) {
        checkReady();
        SendChecks.checkTag(tag);
        if (messagesLeft == 0 || length < 0 || length > bytesLeft) {
            throw refusal(length);
        }
        messagesLeft--;
        bytesLeft -= length;
        return writer.claim(length);
    }

    private void checkReady() {
        if (!open || claim.isOpen()) {
            throw notReady();
        }
    }

    private IllegalStateException notReady() {
        return new IllegalStateException(
                open && !guard.abandoned
                        ? "the batch has an open claim; commit or close the claim first"
                        : "the batch has been committed or closed; call tryBatch again");
    }

    private IllegalArgumentException refusal(int length) {
        return new IllegalArgumentException(
                messagesLeft == 0
                        ? "the batch holds all the messages that it was opened for; open it with a larger maxMessages"
                        : "the length must be from 0 to the " + bytesLeft + " bytes left in the batch, not " + length
                                + (length < 0 ? "" : "; open it with a larger maxBytes"));
    }

    private final class Owner implements ClaimOwner {
        @Override
        public long commit(int tag, int length, int claimedLength) {
            return writer.commit(tag, length, claimedLength);
        }

        @Override
        public void abort(int claimedLength) {
            writer.skip(claimedLength);
        }

        @Override
        public CloseGuard heldGuard() {
            return guard;
        }
    }
}
