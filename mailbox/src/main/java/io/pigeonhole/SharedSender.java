package io.pigeonhole;

import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.internal.waiting.Backoff;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.agrona.DirectBuffer;

/**
 * A sender for pools and virtual threads: any thread may call any method. Each thread's messages keep their order. A
 * lock is held for one copy, and never while waiting for the receiver.
 *
 * <p>Threads that wait for room get it in turn, so small messages cannot starve a large one. While any thread waits,
 * {@code trySend} is refused.
 */
public final class SharedSender implements AutoCloseable {
    private final Sender sender;
    private final AtomicLong refusals = new AtomicLong();

    /** Held for one copy. It is a monitor, which no overflow of the stack can leave locked. */
    private final Object copying = new Object();

    /** Its holder looks for room, and the other waiters are parked behind it. */
    private final ReentrantLock turn = new ReentrantLock(true);

    SharedSender(Sender sender) {
        this.sender = sender;
    }

    /**
     * Takes over a sender, which must not be used directly afterwards.
     *
     * @param sender an open sender
     * @return the same object for each call with that sender
     * @throws IllegalStateException if the sender is closed
     */
    public static SharedSender of(Sender sender) {
        return sender.share();
    }

    /**
     * Sends a message from a buffer if there is room. It never waits for the receiver, and it counts a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, ByteBuffer src, int offset, int length) {
        return count(write(tag, src, offset, length, false));
    }

    /**
     * Sends a message from an array if there is room. It never waits for the receiver, and it counts a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, byte[] src, int offset, int length) {
        return count(write(tag, src, offset, length, false));
    }

    /**
     * Sends a message from an Agrona buffer if there is room. It never waits for the receiver, and it counts a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        return count(write(tag, src, offset, length, false));
    }

    /**
     * Sends a message with tag 0, waiting for room for as long as it takes.
     *
     * @param payload the whole message
     * @return the message's position, above 0
     * @throws IllegalArgumentException if it is longer than {@link #maxMessageBytes}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(byte[] payload) {
        return send(0, payload, 0, payload.length, Backoff.FOREVER);
    }

    /**
     * Sends a message from a buffer, waiting for room. Waiting does not count as a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload; its position is neither used nor moved
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = write(tag, src, offset, length, false);
        return position != Sender.FULL ? position : writeInTurn(() -> write(tag, src, offset, length, true), timeout);
    }

    /**
     * Sends a message from an array, waiting for room. Waiting does not count as a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = write(tag, src, offset, length, false);
        return position != Sender.FULL ? position : writeInTurn(() -> write(tag, src, offset, length, true), timeout);
    }

    /**
     * Sends a message from an Agrona buffer, waiting for room. Waiting does not count as a refusal.
     *
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param src holds the payload
     * @param offset where the payload starts in {@code src}
     * @param length the payload's size in bytes
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag is out of range, or the length is above {@link #maxMessageBytes}
     * @throws IndexOutOfBoundsException if the range is not within {@code src}
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = write(tag, src, offset, length, false);
        return position != Sender.FULL ? position : writeInTurn(() -> write(tag, src, offset, length, true), timeout);
    }

    /** {@return how many calls of {@code trySend} have returned {@link Sender#FULL}} */
    public long refusals() {
        return refusals.get();
    }

    /**
     * Asks whether a receiver has handled a message, and so all before it. It never waits.
     *
     * @param position what a send returned
     * @return true once the handler has returned or, with manual commit, the receiver has committed
     * @throws IllegalArgumentException if the position is {@link Sender#FULL}, or beyond the last message sent
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public boolean isHandled(long position) {
        return sender.isHandled(position);
    }

    /**
     * Waits until {@link #isHandled} is true.
     *
     * @param position what a send returned
     * @param timeout how long to wait
     * @throws IllegalArgumentException if the position is {@link Sender#FULL}, or beyond the last message sent
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxTimeoutException saying whether the receiver is absent or only slow; the message stays
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public void awaitHandled(long position, Duration timeout) {
        sender.awaitHandled(position, new Backoff().begin(timeout));
    }

    /**
     * Probes the receiver's lock, by a system call.
     *
     * @return whether a receiver is alive now, even a stopped one
     * @throws IllegalStateException if this sender is closed
     */
    public boolean hasReceiver() {
        return sender.hasReceiver();
    }

    /**
     * As {@link Sender#room}. Another thread may take the room at any moment.
     *
     * @return the free bytes in the slot
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public int room() {
        synchronized (copying) {
            return sender.room();
        }
    }

    /** {@return the largest payload, which is a quarter of the slot} */
    public int maxMessageBytes() {
        return sender.maxMessageBytes();
    }

    /** Closes the sender. Threads that wait for room get an {@code IllegalStateException}. */
    @Override
    public void close() {
        sender.close();
    }

    private long writeInTurn(LongSupplier write, Duration timeout) {
        Backoff wait = new Backoff().begin(timeout);
        while (!awaitTurn(timeout)) {
            sender.attachment.awaitRoom(wait); // throws, for the timeout or the interrupt
        }
        try {
            long position;
            while ((position = write.getAsLong()) == Sender.FULL) {
                sender.attachment.awaitRoom(wait);
            }
            return position;
        } finally {
            turn.unlock();
        }
    }

    private boolean awaitTurn(Duration timeout) {
        try {
            return turn.tryLock(Backoff.nanos(timeout), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private long write(int tag, ByteBuffer src, int offset, int length, boolean hasTurn) {
        SendChecks.checkRange(src, offset, length);
        synchronized (copying) {
            return mayWrite(tag, length, hasTurn) ? sender.trySend(tag, src, offset, length) : Sender.FULL;
        }
    }

    private long write(int tag, byte[] src, int offset, int length, boolean hasTurn) {
        SendChecks.checkRange(src, offset, length);
        synchronized (copying) {
            return mayWrite(tag, length, hasTurn) ? sender.trySend(tag, src, offset, length) : Sender.FULL;
        }
    }

    private long write(int tag, DirectBuffer src, int offset, int length, boolean hasTurn) {
        SendChecks.checkRange(src, offset, length);
        synchronized (copying) {
            return mayWrite(tag, length, hasTurn) ? sender.trySend(tag, src, offset, length) : Sender.FULL;
        }
    }

    /** Also true for a send that the sender will refuse with an error, which should not wait. */
    private boolean isNobodyWaiting(int tag, int length) {
        SendChecks.checkTag(tag);
        return !(turn.isLocked() || turn.hasQueuedThreads()) || length > maxMessageBytes() || sender.isClosed();
    }

    /** A message that must queue behind waiting ones counts as refused, like one that finds the slot full. */
    private boolean mayWrite(int tag, int length, boolean hasTurn) {
        sender.retrying = hasTurn;
        if (hasTurn || isNobodyWaiting(tag, length)) {
            return true;
        }
        sender.countRefusal();
        return false;
    }

    private long count(long position) {
        if (position == Sender.FULL) {
            refusals.incrementAndGet();
        }
        return position;
    }
}
