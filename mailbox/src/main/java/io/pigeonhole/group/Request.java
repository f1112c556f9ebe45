package io.pigeonhole.group;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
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
 * {@link Group#testAny} until it is taken there or through this request.
 *
 * <p>A request belongs to the thread that has its group. The {@linkplain io.pigeonhole.group package} lists the errors
 * that any call may throw.
 */
public final class Request {
    private final Endpoint endpoint;
    private final Status status = new Status();
    private final Operation operation;

    Request(Endpoint endpoint, @Nullable Callback callback) {
        this.endpoint = endpoint;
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
     * @throws MailboxBusyException if {@link Group#sendTokens} is 0, in which case nothing is sent
     * @throws IllegalStateException if this request's last operation has not finished, or the group is closed
     */
    public Request startSend(int destination, int tag, byte[] src, int offset, int length, SendMode mode) {
        return send(destination, tag, src, offset, length, mode);
    }

    /** As {@link #startSend(int, int, byte[], int, int, SendMode)}, from a buffer. */
    public Request startSend(int destination, int tag, ByteBuffer src, int offset, int length, SendMode mode) {
        return send(destination, tag, src, offset, length, mode);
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
        return receive(source, tag, dst, offset, capacity);
    }

    /** As {@link #startReceive(int, int, byte[], int, int)}, into a buffer. */
    public Request startReceive(int source, int tag, ByteBuffer dst, int offset, int capacity) {
        return receive(source, tag, dst, offset, capacity);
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
        checkMayStart();
        MailboxException error = null;
        try {
            window.put(byteOffset, src, from, count);
        } catch (MailboxException e) {
            error = e;
        }
        operation.link.unlink();
        endpoint.completions.finish(operation, endpoint.rank, 0, count, error);
        return started();
    }

    /** {@return whether the last operation has finished, as far as is known without making progress} */
    public boolean isDone() {
        return operation.stage == Operation.Stage.DONE;
    }

    /**
     * {@linkplain Group#poke Pokes} the group, unless the operation has finished already.
     *
     * @return whether it has finished now, well or not; if so, it leaves the queue of {@link Group#testAny}
     * @throws IllegalStateException if this request was never started, or was cancelled
     */
    public boolean test() {
        checkStarted();
        if (!isDone()) {
            endpoint.checkMayWait();
            endpoint.progress.poke();
        }
        if (isDone()) {
            operation.link.unlink();
        }
        return isDone();
    }

    /**
     * Waits for the operation to finish, and takes it out of the queue of {@link Group#testAny}.
     *
     * @return its status, which the next operation overwrites
     * @throws MailboxException the operation's error, if it failed
     * @throws IllegalStateException if this request was never started, or was cancelled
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
     * @throws IllegalStateException if no operation has finished
     */
    public Status status() {
        checkStarted();
        if (!isDone()) {
            throw new IllegalStateException(operation + " has not finished; test or await it first");
        }
        operation.link.unlink();
        return status;
    }

    /**
     * Takes back a receive that has no message yet, or a send of which nothing has left. No callback runs for it.
     *
     * @return true if it was taken back; false if none is outstanding, or if it is too late and the operation goes on
     */
    public boolean cancel() {
        return endpoint.withdraw(operation);
    }

    /** Describes the operation and how far it has come. */
    @Override
    public String toString() {
        return operation.toString();
    }

    private Request send(int destination, int tag, Object src, int offset, int length, SendMode mode) {
        endpoint.checkSend(destination, tag, src, offset, length);
        Objects.requireNonNull(mode, "mode");
        checkMayStart();
        if (endpoint.outbox.tokensLeft() == 0) {
            throw new MailboxBusyException("rank " + endpoint.rank + " has no send token left; wait for a send to"
                    + " finish, or join with more by GroupOptions.withSendTokens");
        }
        operation.link.unlink();
        endpoint.startSend(operation, destination, tag, src, offset, length, mode.delivery);
        return started();
    }

    private Request receive(int source, int tag, Object dst, int offset, int capacity) {
        endpoint.checkPattern(source, tag);
        Bytes.checkDestination(dst, offset, capacity);
        checkMayStart();
        operation.link.unlink();
        endpoint.startReceive(operation, source, tag, dst, offset, capacity);
        return started();
    }

    private Request started() {
        endpoint.completions.started(operation);
        return this;
    }

    private Status await(long timeoutNanos) {
        checkStarted();
        if (!isDone()) {
            endpoint.checkMayWait();
            if (!endpoint.await(operation, timeoutNanos)) {
                throw new MailboxTimeoutException(
                        operation + " has not finished after " + TimeUnit.NANOSECONDS.toMillis(timeoutNanos) + " ms");
            }
        }
        return status().orThrow();
    }

    private void checkMayStart() {
        endpoint.checkOpen();
        if (!operation.getAsBoolean()) {
            throw new IllegalStateException(
                    "this request is busy with " + operation + "; await it first, or use another request");
        }
    }

    private void checkStarted() {
        if (operation.stage == Operation.Stage.IDLE) {
            throw new IllegalStateException("this request was never started, or was cancelled");
        }
    }
}
