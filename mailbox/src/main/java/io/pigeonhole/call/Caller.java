package io.pigeonhole.call;

import static io.pigeonhole.internal.message.PayloadWriter.copy;
import static io.pigeonhole.internal.message.SendChecks.checkRange;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.call.CallerAttachment;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.liveness.CloseGuard;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Makes calls to a service, one at a time, from one thread at a time. For more calls at once, open more callers.
 *
 * <p>A call runs at most once, and never gets another call's reply. If one is given up while its handler runs, the next
 * call's request waits in this process until that handler has finished, and leaves when you next look for its reply.
 *
 * <p>After an {@code Error}, such as a stack overflow, the call may have run and the caller may refuse further calls.
 * Close it, which frees its cell, and take another.
 */
public final class Caller implements AutoCloseable {
    final CloseGuard guard;
    private final Exchange exchange;
    private final RequestClaim claim;

    Caller(CallerAttachment attachment, long spinNanos) {
        this.exchange = new Exchange(attachment, spinNanos);
        this.guard = exchange.guard;
        this.claim = new RequestClaim(exchange);
    }

    /**
     * Sends a request, and waits for its reply. It spins briefly, and then sleeps for whole milliseconds.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src the array
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @param timeout how long to wait before giving the call up
     * @return the reply, in place, and valid until the next call
     * @throws CallFailedException if there will be no reply; it says whether the call may have run
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public Message call(int tag, byte[] src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        start(tag, src, offset, length);
        return awaitReply(timeout);
    }

    /**
     * Sends a request, and waits for its reply. It spins briefly, and then sleeps for whole milliseconds.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src a buffer, whose position is neither used nor moved
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @param timeout how long to wait before giving the call up
     * @return the reply, in place, and valid until the next call
     * @throws CallFailedException if there will be no reply; it says whether the call may have run
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public Message call(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        start(tag, src, offset, length);
        return awaitReply(timeout);
    }

    /**
     * Sends a request, and waits for its reply. It spins briefly, and then sleeps for whole milliseconds.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src an Agrona buffer
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @param timeout how long to wait before giving the call up
     * @return the reply, in place, and valid until the next call
     * @throws CallFailedException if there will be no reply; it says whether the call may have run
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public Message call(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        start(tag, src, offset, length);
        return awaitReply(timeout);
    }

    /**
     * Starts a call without waiting. {@link #tryReply} or {@link #awaitReply} ends it.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src the array
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public void start(int tag, byte[] src, int offset, int length) {
        checkRange(src, offset, length);
        Room room = exchange.begin(tag, length);
        try {
            exchange.send(room, tag, copy(room.memory, exchange.offsetIn(room, length), src, offset, length, claim));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Starts a call without waiting. {@link #tryReply} or {@link #awaitReply} ends it.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src a buffer, whose position is neither used nor moved
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public void start(int tag, ByteBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        Room room = exchange.begin(tag, length);
        try {
            exchange.send(room, tag, copy(room.memory, exchange.offsetIn(room, length), src, offset, length, claim));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Starts a call without waiting. {@link #tryReply} or {@link #awaitReply} ends it.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param src an Agrona buffer
     * @param offset where the request starts in it
     * @param length the request's length, at most {@link #maxMessageBytes}
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IndexOutOfBoundsException if the request does not lie within the source
     * @throws IllegalStateException if the caller is closed, or has a call outstanding
     */
    public void start(int tag, DirectBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        Room room = exchange.begin(tag, length);
        try {
            exchange.send(room, tag, copy(room.buffer, exchange.offsetIn(room, length), src, offset, length, claim));
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Gives room to write a request in place. Its commit starts the call, as {@code start} does, and returns how many
     * calls this caller has started. Closing it without a commit starts nothing.
     *
     * @param tag a number from 0 to {@link Sender#MAX_TAG}, which the handler sees and the reply keeps
     * @param maxLength the most that will be written; a commit of much less costs a copy
     * @return the claim, which must be committed or closed
     * @throws IllegalArgumentException if the tag or the length is out of range
     * @throws IllegalStateException if the caller is closed, or has a call or a claim outstanding
     */
    public Claim claim(int tag, int maxLength) {
        return claim.open(tag, maxLength);
    }

    /**
     * Looks for the reply to the call that was started. It never waits.
     *
     * @return the reply, in place and valid until the next call; or null if it has not come
     * @throws CallFailedException if the handler threw or the responder died
     * @throws IllegalStateException if the caller is closed, or has no call outstanding
     */
    public @Nullable Message tryReply() {
        guard.enter();
        try {
            Message reply = exchange.tryReply();
            guard.exit();
            return reply;
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Waits for the reply to the call that was started, and gives the call up if none comes in time.
     *
     * @param timeout how long to wait; zero gives up at once, unless the reply is there
     * @return the reply, in place, and valid until the next call
     * @throws CallFailedException if there will be no reply; it says whether the call may have run
     * @throws IllegalStateException if the caller is closed, before or during the wait, or has no call outstanding
     */
    public Message awaitReply(Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        guard.enter();
        try {
            Message reply = exchange.awaitReply(timeout);
            guard.exit();
            return reply;
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Lets the reply end the selector's next {@code select}. Call it before each {@code select}, and {@link #tryReply}
     * after each. Ignore the selected keys whose attachment is this caller.
     *
     * @param selector the selector on which this thread is about to wait
     * @return the longest that the {@code select} may last, from 1 to 100 milliseconds
     * @throws IllegalStateException if the caller is closed
     * @throws MailboxException if the service's files are deleted or replaced
     */
    public long prepareSelect(Selector selector) {
        Objects.requireNonNull(selector, "selector");
        guard.enter();
        try {
            long millis = exchange.sleeper.prepareSelect(selector, this);
            guard.exit();
            return millis;
        } catch (RuntimeException e) {
            guard.exit();
            throw e;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /**
     * Probes the responder's lock, which takes a system call.
     *
     * @return whether a responder is alive, even a stopped one
     * @throws IllegalStateException if the caller is closed
     */
    public boolean hasResponder() {
        guard.checkOpen();
        return exchange.watch.hasResponder();
    }

    /** {@return the length of the largest request or reply} */
    public int maxMessageBytes() {
        return exchange.files.geometry.maxMessageBytes();
    }

    /** {@return whether this, or its service, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Frees the cell, from any thread. A wait for a reply throws. A call that is outstanding is given up, and may have
     * run.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return exchange.toString();
    }
}
