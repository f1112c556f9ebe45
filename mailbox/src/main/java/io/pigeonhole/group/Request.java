package io.pigeonhole.group;

import io.pigeonhole.Elements;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Transfers;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.window.Window;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Runs one non-blocking operation at a time, and may be started again once that has finished. It is yours alone: the
 * group never recycles it, and reusing it allocates nothing.
 *
 * <pre>{@code
 * Request reply = group.request().startReceive(server, REPLY, buffer, 0, buffer.length);
 * group.send(server, QUERY, query, 0, query.length);
 * int length = reply.await().length();
 * }</pre>
 *
 * An operation that succeeds as it starts is never queued: {@link #isDone} is true on return, and any callback has run.
 * (Inside another callback, it runs after that one.) Any other goes to its callback, or, without one, is kept for
 * {@link Group#testAny} until it is taken there or through this request. {@link Group#awaitAnyOf(java.util.List)} has
 * no such exception.
 *
 * <p>A request belongs to the thread that has its group. The {@linkplain io.pigeonhole.group package} lists the errors
 * that any call may throw.
 */
public final class Request {
    private final Endpoint endpoint;
    private final Progress progress;
    private final Status status = new Status();
    final Operation operation;
    private @Nullable Object attachment;

    Request(Endpoint endpoint, @Nullable Callback callback) {
        this.endpoint = endpoint;
        this.progress = endpoint.progress;
        this.operation = new Operation(
                endpoint.completions,
                this,
                status.outcome,
                callback == null ? null : () -> callback.onFinished(this, status));
    }

    /**
     * Starts to send {@code length} bytes of {@code src} from {@code offset}. The send holds a send token until it
     * finishes. Leave the bytes alone until then. A lost destination is an error in the status.
     *
     * @param destination any rank, this one included
     * @param tag 0 or more, for receives to match
     * @param src holds the message
     * @param offset the index in {@code src} of the first byte
     * @param length from 0 to {@link Group#MAX_MESSAGE_BYTES}
     * @param mode when the send is complete, and its priority
     * @return this request
     * @throws MailboxBusyException if {@link Group#sendTokens} is 0, in which case nothing is sent; see
     *     {@link Group#awaitSendToken}
     * @throws IllegalStateException if this request's last operation has not finished, or the group is closed
     */
    public Request startSend(int destination, int tag, byte[] src, int offset, int length, SendMode mode) {
        return sendBytes(destination, tag, src, offset, length, mode);
    }

    /** As {@link #startSend(int, int, byte[], int, int, SendMode)}, from a buffer. */
    public Request startSend(int destination, int tag, ByteBuffer src, int offset, int length, SendMode mode) {
        return sendBytes(destination, tag, src, offset, length, mode);
    }

    /**
     * As {@link #startSend(int, int, byte[], int, int, SendMode)}, from an array of any type. The view may be moved at
     * once, but leave the elements alone until the send has finished.
     */
    public Request startSend(int destination, int tag, Elements src, SendMode mode) {
        int length = endpoint.transfers.checkSend(destination, tag, Bytes.length(src));
        return send(destination, tag, src.array(), Bytes.position(src), length, mode);
    }

    /**
     * Starts to receive into {@code dst} at {@code offset}. If several receives match a message, the oldest gets it. A
     * message that is too long and a lost source are errors in the status.
     *
     * @param source a rank, or {@link Group#ANY_SOURCE}
     * @param tag 0 or more, or {@link Group#ANY_TAG}
     * @param dst takes the message
     * @param offset the index in {@code dst} for the first byte
     * @param capacity the most bytes to take
     * @return this request
     * @throws IllegalStateException if this request's last operation has not finished, or the group is closed
     */
    public Request startReceive(int source, int tag, byte[] dst, int offset, int capacity) {
        return receiveBytes(source, tag, dst, offset, capacity, ReceiveMode.WHOLE);
    }

    /** As {@link #startReceive(int, int, byte[], int, int)}, into a buffer. */
    public Request startReceive(int source, int tag, ByteBuffer dst, int offset, int capacity) {
        return receiveBytes(source, tag, dst, offset, capacity, ReceiveMode.WHOLE);
    }

    /** As {@link #startReceive(int, int, Elements, ReceiveMode)}, into a buffer. */
    public Request startReceive(int source, int tag, ByteBuffer dst, int offset, int capacity, ReceiveMode mode) {
        return receiveBytes(source, tag, dst, offset, capacity, mode);
    }

    /**
     * As {@link #startReceive(int, int, byte[], int, int)}, into an array of any type. The view may be moved at once.
     * {@link Status#count} says how many elements came.
     */
    public Request startReceive(int source, int tag, Elements dst) {
        return startReceive(source, tag, dst, ReceiveMode.WHOLE);
    }

    /** As {@link #startReceive(int, int, Elements)}, with a {@code mode} that may truncate, or ask for one priority. */
    public Request startReceive(int source, int tag, Elements dst, ReceiveMode mode) {
        endpoint.transfers.checkPattern(source, tag);
        return receive(source, tag, dst.array(), Bytes.position(dst), Transfers.capacity(dst), mode);
    }

    /**
     * Puts bytes in a window, for code that handles every transfer as a request. A put is a copy by this thread, so it
     * always finishes as it starts, and needs no token. A revoked window is an error in the status, whose tag is 0.
     *
     * @param window the window to write to
     * @param byteOffset where in the window the bytes go
     * @param src holds the bytes
     * @param from the index in {@code src} of the first byte
     * @param count how many bytes to put
     * @return this request
     * @throws IllegalStateException if this request's last operation has not finished, or the group or window is closed
     * @throws IndexOutOfBoundsException if either range is out of bounds
     */
    public Request startPut(Window window, long byteOffset, byte[] src, int from, int count) {
        progress.enter();
        try {
            checkMayStart();
            MailboxException error = null;
            try {
                window.put(byteOffset, src, from, count);
            } catch (MailboxException e) {
                error = e;
            }
            operation.link.unlink();
            operation.describe(endpoint.rank, 0, src, from, count);
            endpoint.completions.finish(operation, endpoint.rank, 0, count, error);
            return started();
        } finally {
            progress.exit();
        }
    }

    /**
     * Keeps an object of yours with this request, through all of its operations, such as what its buffer is for.
     *
     * @param attachment replaces the last one; null removes it
     * @return this request
     */
    public Request attach(@Nullable Object attachment) {
        this.attachment = attachment;
        return this;
    }

    /** {@return what was last {@linkplain #attach attached}, or null} */
    public @Nullable Object attachment() {
        return attachment;
    }

    /** {@return whether the last operation has finished, as far as is known} A cancelled one never finishes. */
    public boolean isDone() {
        return endpoint.transfers.stageOf(operation) == Operation.Stage.DONE;
    }

    /**
     * {@linkplain Group#poke Pokes} the group, unless the operation has finished already.
     *
     * @return whether it has finished now, well or not; if so, it leaves the queue of {@link Group#testAny}
     * @throws IllegalStateException if this request was never started, or was cancelled and not awaited since
     */
    public boolean test() {
        checkAwaitedIfCancelled();
        if (!hasEnded()) {
            endpoint.checkMayWait();
            progress.poke();
            if (!isDone()) {
                return false;
            }
        }
        take();
        return true;
    }

    /**
     * Waits for the operation to finish, and takes it out of the queue of {@link Group#testAny}. If it was cancelled,
     * this returns at once.
     *
     * @return its status, which the next operation overwrites
     * @throws MailboxException the operation's error, if it failed
     * @throws IllegalStateException if this request was never started
     */
    public Status await() {
        return await(Progress.FOREVER);
    }

    /**
     * As {@link #await()}, for {@code timeout} at most.
     *
     * @param timeout the longest wait; zero or less means none
     * @return its status, which the next operation overwrites
     * @throws MailboxTimeoutException if the time runs out, in which case the operation goes on
     */
    public Status await(Duration timeout) {
        return await(Backoff.nanos(timeout));
    }

    /**
     * Takes the finished operation out of the queue of {@link Group#testAny}, without waiting.
     *
     * @return its status, which may hold an error, and which the next operation overwrites
     * @throws IllegalStateException if no operation has finished, or the last was cancelled and not awaited since
     */
    public Status status() {
        checkAwaitedIfCancelled();
        if (!hasEnded()) {
            throw new IllegalStateException(this + " has not finished; test or await it first");
        }
        return take();
    }

    /**
     * Takes back a receive that has no message yet, or a send of which nothing has left. No callback runs for it.
     * A wait then returns at once, and the status {@linkplain Status#isCancelled says why}.
     *
     * @return true if it was taken back; false if none is outstanding, or if it is too late and the operation goes on
     */
    public boolean cancel() {
        return endpoint.transfers.withdraw(operation);
    }

    /** Describes the operation and how far it has come. */
    @Override
    public String toString() {
        return operation.toString();
    }

    /** Notes that the caller has been told of the operation's end. */
    Status take() {
        endpoint.transfers.markTold(operation);
        return status;
    }

    void checkMayBeAwaitedIn(Endpoint other) {
        if (other.progress != progress) {
            throw new IllegalArgumentException("a request of " + endpoint + " cannot be awaited by " + other
                    + "; choose requests of one joined group, and of those split from it");
        }
        if (!operation.getAsBoolean()) {
            endpoint.checkOpen();
        }
    }

    private Request sendBytes(int destination, int tag, Object src, int offset, int length, SendMode mode) {
        endpoint.transfers.checkSend(destination, tag, length);
        Bytes.checkSource(src, offset, length);
        return send(destination, tag, src, offset, length, mode);
    }

    private Request receiveBytes(int source, int tag, Object dst, int offset, int capacity, ReceiveMode mode) {
        endpoint.transfers.checkPattern(source, tag);
        Bytes.checkDestination(dst, offset, capacity);
        return receive(source, tag, dst, offset, capacity, mode);
    }

    private Request send(int destination, int tag, Object src, long position, int length, SendMode mode) {
        Objects.requireNonNull(mode, "mode");
        progress.enter();
        try {
            checkMayStart();
            if (endpoint.outbox.tokensLeft() == 0) {
                throw new MailboxBusyException("rank " + endpoint.rank + " has no send token left; wait for one by"
                        + " awaitSendToken, or join with more by GroupOptions.withSendTokens");
            }
            operation.link.unlink();
            endpoint.transfers.startSend(operation, destination, tag, src, position, length, mode.delivery);
            return started();
        } finally {
            progress.exit();
        }
    }

    private Request receive(int source, int tag, Object dst, long position, int capacity, ReceiveMode mode) {
        Objects.requireNonNull(mode, "mode");
        progress.enter();
        try {
            checkMayStart();
            operation.link.unlink();
            endpoint.transfers.startReceive(operation, source, tag, dst, position, capacity, mode.reception);
            return started();
        } finally {
            progress.exit();
        }
    }

    private Request started() {
        endpoint.completions.started(operation);
        return this;
    }

    private Status await(long timeoutNanos) {
        if (!hasEnded()) {
            endpoint.checkMayWait();
            if (!endpoint.await(operation, timeoutNanos)) {
                throw new MailboxTimeoutException(
                        this + " has not finished after " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
            }
        }
        return take().orThrow();
    }

    private void checkMayStart() {
        endpoint.checkOpen();
        if (!operation.getAsBoolean()) {
            throw new IllegalStateException(
                    "this request is busy with " + operation + "; await it first, or use another request");
        }
    }

    private void checkAwaitedIfCancelled() {
        if (operation.untold && operation.stage == Operation.Stage.IDLE) {
            throw new IllegalStateException("this request was cancelled; await it, or start it again");
        }
    }

    /** Whether the last operation has finished or was cancelled. */
    private boolean hasEnded() {
        Operation.Stage stage = endpoint.transfers.stageOf(operation);
        if (stage == Operation.Stage.IDLE && !status.isCancelled()) {
            throw new IllegalStateException("this request was never started");
        }
        return stage == Operation.Stage.DONE || stage == Operation.Stage.IDLE;
    }
}
