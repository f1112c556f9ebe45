package io.pigeonhole.group;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.collectives.Collectives;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Limits;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Signature;
import io.pigeonhole.internal.group.progress.Startup;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.window.Window;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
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
 * same barrier and collective calls in the same order; if they differ, all of them throw.
 */
public final class Group implements AutoCloseable {
    /** As a receive's source, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As a receive's tag, matches every tag. Tags themselves are 0 or more. */
    public static final int ANY_TAG = -1;

    /** The longest message: 1 GiB. */
    public static final int MAX_MESSAGE_BYTES = 1 << 30;

    final Endpoint endpoint;
    private final Progress progress;
    private final Completions completions;
    private final Collectives collectives;
    private final BooleanSupplier anyFinished;

    Group(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.progress = endpoint.progress;
        this.completions = progress.completions;
        this.collectives = new Collectives(endpoint);
        this.anyFinished = () -> completions.hasFinished() || completions.outstanding() == 0;
    }

    /**
     * Joins as one of up to 128 ranks, in any order, and waits for the rest. The directory is created if need be, and
     * is best on a memory file system such as {@code /dev/shm}. It serves one group at a time.
     *
     * @throws MailboxTimeoutException naming the ranks that are missing after a minute
     * @throws MailboxBusyException if a live process has this rank
     */
    public static Group join(Path directory, int rank, int size) {
        return join(directory, rank, size, GroupOptions.defaults());
    }

    /** As {@link #join(Path, int, int)}, with options. */
    public static Group join(Path directory, int rank, int size, GroupOptions options) {
        return new Group(Startup.join(directory, rank, size, limitsOf(options), PackageAccess.INSTANCE));
    }

    /** Joins by {@code PIGEONHOLE_GROUP}, {@code PIGEONHOLE_RANK} and {@code PIGEONHOLE_SIZE}, as {@code pigeonhole run} sets them. */
    public static Group fromEnvironment() {
        return fromEnvironment(GroupOptions.defaults());
    }

    /** As {@link #fromEnvironment()}, with options. */
    public static Group fromEnvironment(GroupOptions options) {
        return new Group(Startup.join(System.getenv(), limitsOf(options), PackageAccess.INSTANCE));
    }

    /** This process's rank, from 0. */
    public int rank() {
        return endpoint.rank;
    }

    /** The number of ranks. */
    public int size() {
        return endpoint.size;
    }

    /** Sends a message, and returns when the array may be used again. A long one may have to wait for its receive. */
    public void send(int destination, int tag, byte[] src, int offset, int length) {
        sendFrom(destination, tag, src, offset, length, SendMode.BUFFERED);
    }

    /** Sends a message, and returns when it is complete in the mode's sense. */
    public void send(int destination, int tag, byte[] src, int offset, int length, SendMode mode) {
        sendFrom(destination, tag, src, offset, length, mode);
    }

    /** As {@link #send(int, int, byte[], int, int)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length) {
        sendFrom(destination, tag, src, offset, length, SendMode.BUFFERED);
    }

    /** As {@link #send(int, int, byte[], int, int, SendMode)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length, SendMode mode) {
        sendFrom(destination, tag, src, offset, length, mode);
    }

    /**
     * Waits for a matching message, and returns its length.
     *
     * @param source a rank, or {@link #ANY_SOURCE}
     * @param tag 0 or more, or {@link #ANY_TAG}
     * @throws BufferTooSmallException if the message is longer than the capacity, in which case it is kept
     */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity) {
        return receiveInto(source, tag, dst, offset, capacity).orThrow().length();
    }

    /** As {@link #receive(int, int, byte[], int, int)}, and fills a status with the source, tag and length. */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity, Status status) {
        return status.copy(receiveInto(source, tag, dst, offset, capacity))
                .orThrow()
                .length();
    }

    /** As {@link #receive(int, int, byte[], int, int)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity) {
        return receiveInto(source, tag, dst, offset, capacity).orThrow().length();
    }

    /** As {@link #receive(int, int, byte[], int, int, Status)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity, Status status) {
        return status.copy(receiveInto(source, tag, dst, offset, capacity))
                .orThrow()
                .length();
    }

    /**
     * Waits for a matching message, leaves it for a receive, and returns a new status that describes it. A
     * high-priority message that comes before that receive, and fits it too, gets ahead of the probed one.
     */
    public Status probe(int source, int tag) {
        endpoint.checkMayWait();
        endpoint.checkPattern(source, tag);
        return new Status()
                .copy(endpoint.receive(source, tag, Bytes.NONE, 0, Operation.PROBE))
                .orThrow();
    }

    /** A new request, whose operations are reaped by testing or waiting. */
    public Request request() {
        return new Request(endpoint, null);
    }

    /** A new request, whose operations end in a callback. */
    public Request request(Callback callback) {
        return new Request(endpoint, Objects.requireNonNull(callback, "callback"));
    }

    /** How many more non-blocking sends may be outstanding. */
    public int sendTokens() {
        return progress.outbox.tokensLeft();
    }

    /** Moves messages, notices lost ranks and runs callbacks, without waiting. Returns 0 if there was nothing to do. */
    public int poke() {
        endpoint.checkMayWait();
        return progress.poke();
    }

    /** Reaps the queued request that finished first, poking if there is none. Returns null if there is still none. */
    public @Nullable Request testAny() {
        endpoint.checkMayWait();
        if (!completions.hasFinished()) {
            progress.poke();
        }
        return completions.reap();
    }

    /** As {@link #testAny}, but it waits. Returns null when the time is up, or as soon as no request is outstanding. */
    public @Nullable Request awaitAny(Duration timeout) {
        endpoint.checkMayWait();
        progress.await(anyFinished, Progress.nanos(timeout));
        return completions.reap();
    }

    /**
     * Waits until no request is outstanding, those that callbacks start included, and reaps the queued ones. It stops at
     * the first of those that failed, and throws its error.
     */
    public void awaitAll() {
        endpoint.checkMayWait();
        do {
            progress.await(anyFinished, Progress.FOREVER);
            for (Request request; (request = completions.reap()) != null; ) {
                request.status().orThrow();
            }
        } while (completions.outstanding() > 0);
    }

    /** An agent that {@linkplain #poke pokes}. The thread that runs it owns the group, and leaves it open at the end. */
    public Agent asAgent() {
        return new GroupAgent(this);
    }

    /** Waits for every rank. Afterwards, every put and send that any of them completed before its call is in place. */
    public void barrier() {
        endpoint.checkMayWait();
        arrive();
        awaitBarrier();
    }

    /** The first half of a {@link #barrier}, which never waits. The other ranks can pass while this one computes. */
    public void arrive() {
        endpoint.checkOpen();
        progress.barrier.arrive(Signature.BARRIER, 0);
    }

    /** The second half of a {@link #barrier}. If an interrupt or a callback's exception ends it, call it again. */
    public void awaitBarrier() {
        endpoint.checkMayWait();
        endpoint.awaitBarrier(Progress.FOREVER);
        progress.drain();
    }

    /** Copies the root's bytes to every other rank's. All give the same root and length. */
    public void broadcast(int root, byte[] data, int offset, int length) {
        collectives.broadcast(root, data, offset, length);
    }

    /** As {@link #broadcast(int, byte[], int, int)}, with a buffer. */
    public void broadcast(int root, ByteBuffer data, int offset, int length) {
        collectives.broadcast(root, data, offset, length);
    }

    /** Combines one value from each rank, and returns the same result to all. */
    public long allReduce(long value, Reduction reduction) {
        return collectives.allReduce(value, reduction);
    }

    /** As {@link #allReduce(long, Reduction)}. The order is fixed, so even a sum has the same bits on every run. */
    public double allReduce(double value, Reduction reduction) {
        return collectives.allReduce(value, reduction);
    }

    /** Combines the ranks' arrays of one length, element by element and in place. */
    public void allReduce(long[] values, Reduction reduction) {
        collectives.allReduce(values, reduction);
    }

    /** As {@link #allReduce(long[], Reduction)}, for doubles. */
    public void allReduce(double[] values, Reduction reduction) {
        collectives.allReduce(values, reduction);
    }

    /**
     * Allocates a window of zeros on every rank, each of the size that its rank gives, and returns them all, by rank.
     * A rank's window is revoked when it closes the group, so end with a barrier.
     */
    public List<Window> allocateWindows(long bytes) {
        return collectives.allocateWindows(bytes);
    }

    /**
     * Leaves the group, and closes its windows. Completed sends still reach their ranks; outstanding requests never
     * finish. The last rank to close removes the group's files, and the directory if nothing else is in it.
     */
    @Override
    public void close() {
        endpoint.close();
    }

    @Override
    public String toString() {
        return endpoint.resources.toString();
    }

    private static Limits limitsOf(GroupOptions options) {
        return Objects.requireNonNull(options, "options").limits;
    }

    private void sendFrom(int destination, int tag, Object src, int offset, int length, SendMode mode) {
        endpoint.checkMayWait();
        endpoint.checkSend(destination, tag, src, offset, length);
        endpoint.send(destination, tag, src, offset, length, mode.delivery);
    }

    private Status receiveInto(int source, int tag, Object dst, int offset, int capacity) {
        endpoint.checkMayWait();
        endpoint.checkPattern(source, tag);
        Bytes.checkDestination(dst, offset, capacity);
        return endpoint.receive(source, tag, dst, offset, capacity);
    }
}
