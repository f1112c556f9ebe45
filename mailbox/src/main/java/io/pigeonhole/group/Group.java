package io.pigeonhole.group;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Startup;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.waiting.Backoff;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/**
 * One rank's view of a fixed set of processes on this host, which exchange tagged messages and meet at barriers.
 *
 * <pre>{@code
 * try (Group group = Group.fromEnvironment()) {
 *     byte[] buffer = new byte[32];
 *     if (group.rank() == 0) {
 *         group.send(1, GREETING, buffer, 0, buffer.length);
 *     } else if (group.rank() == 1) {
 *         int length = group.receive(0, GREETING, buffer, 0, buffer.length);
 *     }
 *     group.barrier();
 * }
 * }</pre>
 *
 * Messages from one rank at one priority are matched in the order in which they were sent. Every rank must make the
 * same barrier and collective calls in the same order; if they differ, all of them throw a {@link MailboxException}.
 * A bad argument on one rank fails the call on all too: that rank waits for the others, and throws its own error.
 *
 * <p>A group belongs to one thread at a time. The {@linkplain io.pigeonhole.group package} lists the errors that any
 * call may throw.
 */
public final class Group extends CollectiveCalls implements AutoCloseable {
    /** As a receive's source, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As a receive's tag, matches every tag. Tags themselves are 0 or more. */
    public static final int ANY_TAG = -1;

    /** The longest message: 1 GiB. */
    public static final int MAX_MESSAGE_BYTES = 1 << 30;

    final Endpoint endpoint;
    private final Progress progress;

    Group(Endpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        this.progress = endpoint.progress;
    }

    /**
     * Joins a group, and waits for its other ranks. Ranks may join in any order.
     *
     * @param directory where the ranks meet, best on a memory file system such as {@code /dev/shm}. It is created if
     *     need be, and serves one group at a time.
     * @param rank this process's number, from 0 to {@code size - 1}
     * @param size the number of ranks, from 1 to 128, and the same in all of them
     * @return this rank's view of the group, which the caller must close
     * @throws MailboxTimeoutException naming the ranks that are missing after a minute
     * @throws MailboxBusyException if a live process has this rank
     * @throws RankLostException if a rank dies or gives up while the group forms
     * @throws MailboxException if the directory cannot be used, or the ranks disagree on the size
     * @throws IllegalArgumentException if the rank or size is out of range
     */
    public static Group join(Path directory, int rank, int size) {
        return join(directory, rank, size, GroupOptions.defaults());
    }

    /** As {@link #join(Path, int, int)}, with the timeout and limits that {@code options} gives this rank. */
    public static Group join(Path directory, int rank, int size, GroupOptions options) {
        return new Group(Startup.join(directory, rank, size, options.limits));
    }

    /**
     * As {@link #join(Path, int, int)}, with the arguments in {@code PIGEONHOLE_GROUP}, {@code PIGEONHOLE_RANK} and
     * {@code PIGEONHOLE_SIZE}, which {@code pigeonhole run} sets.
     *
     * @return this rank's view of the group, which the caller must close
     * @throws MailboxException if a variable is not set, or the rank or size is not a number
     */
    public static Group fromEnvironment() {
        return fromEnvironment(GroupOptions.defaults());
    }

    /** As {@link #fromEnvironment()}, with the timeout and limits that {@code options} gives this rank. */
    public static Group fromEnvironment(GroupOptions options) {
        return new Group(Startup.join(System.getenv(), options.limits));
    }

    /** {@return this process's rank, from 0 to {@code size() - 1}} */
    public int rank() {
        return endpoint.rank;
    }

    /** {@return the number of ranks, lost ones included} */
    public int size() {
        return endpoint.size;
    }

    /**
     * Sends {@code length} bytes of {@code src} from {@code offset}, and returns when the array may be used again. A
     * long message may have to wait for its receive.
     *
     * @param destination any rank, this one included
     * @param tag 0 or more, for receives to match
     * @param src holds the message
     * @param offset the index in {@code src} of the first byte
     * @param length from 0 to {@link #MAX_MESSAGE_BYTES}
     * @throws RankLostException if the destination is found to be lost before the send is complete
     */
    public void send(int destination, int tag, byte[] src, int offset, int length) {
        endpoint.checkAndSend(destination, tag, src, offset, length, SendMode.BUFFERED.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int)}, with a {@code mode} that says when the send is complete. */
    public void send(int destination, int tag, byte[] src, int offset, int length, SendMode mode) {
        endpoint.checkAndSend(destination, tag, src, offset, length, mode.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length) {
        endpoint.checkAndSend(destination, tag, src, offset, length, SendMode.BUFFERED.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int, SendMode)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length, SendMode mode) {
        endpoint.checkAndSend(destination, tag, src, offset, length, mode.delivery);
    }

    /**
     * Waits for a matching message, and copies it into {@code dst} at {@code offset}.
     *
     * @param source a rank, or {@link #ANY_SOURCE}
     * @param tag 0 or more, or {@link #ANY_TAG}
     * @param dst takes the message
     * @param offset the index in {@code dst} for the first byte
     * @param capacity the most bytes to take
     * @return the message's length in bytes
     * @throws BufferTooSmallException if the message is longer than the capacity, in which case it is kept
     * @throws RankLostException if the source is lost and left no whole message that matches; for any source, once for
     *     each death
     */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity) {
        return endpoint.checkAndReceive(source, tag, dst, offset, capacity).orThrow().length;
    }

    /** As {@link #receive(int, int, byte[], int, int)}, and fills a status with the source, tag and length. */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity, Status status) {
        return status.fill(endpoint.checkAndReceive(source, tag, dst, offset, capacity))
                .length();
    }

    /** As {@link #receive(int, int, byte[], int, int)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity) {
        return endpoint.checkAndReceive(source, tag, dst, offset, capacity).orThrow().length;
    }

    /** As {@link #receive(int, int, byte[], int, int, Status)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity, Status status) {
        return status.fill(endpoint.checkAndReceive(source, tag, dst, offset, capacity))
                .length();
    }

    /**
     * Waits for a matching message, and leaves it for a receive. If a matching high-priority message arrives before
     * that receive, the receive gets it instead.
     *
     * @param source a rank, or {@link #ANY_SOURCE}
     * @param tag 0 or more, or {@link #ANY_TAG}
     * @return a new status with the message's source, tag and length
     * @throws RankLostException as a {@linkplain #receive(int, int, byte[], int, int) receive} does
     */
    public Status probe(int source, int tag) {
        endpoint.checkMayWait();
        endpoint.checkPattern(source, tag);
        return new Status().fill(endpoint.receive(source, tag, Bytes.NONE, 0, Operation.PROBE));
    }

    /** {@return a new, idle request} Learn of its operations' ends by testing or waiting. */
    public Request request() {
        return new Request(endpoint, null);
    }

    /**
     * {@return a new, idle request with a callback}
     *
     * @param callback called each time an operation of this request finishes
     */
    public Request request(Callback callback) {
        return new Request(endpoint, Objects.requireNonNull(callback, "callback"));
    }

    /** {@return how many more non-blocking sends may be outstanding} */
    public int sendTokens() {
        return endpoint.outbox.tokensLeft();
    }

    /**
     * Moves messages, notices lost ranks and runs callbacks, without waiting.
     *
     * @return 0 if there was nothing to do
     * @throws IllegalStateException if the group is closed, or a callback calls this
     */
    public int poke() {
        endpoint.checkMayWait();
        return progress.poke();
    }

    /**
     * Takes the oldest request from the queue of finished ones, and {@linkplain #poke pokes} first if the queue is
     * empty. A request that succeeded as it started, or that has a callback, is never queued.
     *
     * @return the request, whose status may hold an error, or null if none has finished
     */
    public @Nullable Request testAny() {
        endpoint.checkMayWait();
        if (!endpoint.completions.hasFinished()) {
            progress.poke();
        }
        return endpoint.completions.reap();
    }

    /**
     * As {@link #testAny}, but waits for a request to finish.
     *
     * @param timeout the longest wait; zero or less means none
     * @return the request, whose status may hold an error; null after the timeout, or if none is queued or outstanding
     */
    public @Nullable Request awaitAny(Duration timeout) {
        endpoint.checkMayWait();
        endpoint.await(endpoint.completions.anyFinished, Backoff.nanos(timeout));
        return endpoint.completions.reap();
    }

    /**
     * Waits until no request is outstanding, even those that callbacks start, and empties the queue of finished ones.
     *
     * @throws MailboxException the error of the first queued request that failed; the rest stay as they are
     */
    public void awaitAll() {
        for (Request request; (request = awaitAny(Backoff.FOREVER)) != null; ) {
            request.status().orThrow();
        }
    }

    /**
     * {@return a new agent that pokes the group} The thread that runs it owns the group, and leaves it open at the end.
     * See {@link #poke}.
     */
    public Agent asAgent() {
        return new GroupAgent(this);
    }

    /**
     * Leaves the group, and closes its windows. Completed sends still reach their ranks; outstanding requests never
     * finish. It waits up to 5 s if a high-priority slot is full. The last rank to close removes the group's files, and
     * the directory if nothing else is in it. Closing again does nothing.
     */
    @Override
    public void close() {
        endpoint.close();
    }

    /** Names this rank and the group's directory. */
    @Override
    public String toString() {
        return endpoint.resources.toString();
    }
}
