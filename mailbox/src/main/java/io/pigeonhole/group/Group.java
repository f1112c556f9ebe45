package io.pigeonhole.group;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Progress;
import io.pigeonhole.internal.group.progress.Startup;
import io.pigeonhole.internal.waiting.Backoff;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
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
public final class Group extends MessageCalls implements AutoCloseable {
    /** As a receive's source, matches every rank. */
    public static final int ANY_SOURCE = -1;

    /** As a receive's tag, matches every tag. Tags themselves are 0 or more. */
    public static final int ANY_TAG = -1;

    /** The longest message: 1 GiB. */
    public static final int MAX_MESSAGE_BYTES = 1 << 30;

    final Endpoint endpoint;
    private final Progress progress;
    private final ChosenRequests chosen;

    Group(Endpoint endpoint) {
        super(endpoint);
        this.endpoint = endpoint;
        this.progress = endpoint.progress;
        this.chosen = new ChosenRequests(endpoint);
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
     * Divides the ranks into new groups, one for each color. Every rank makes this call together, and it fails as a
     * collective does.
     *
     * <p>No receive of one group matches a message of another. But a wait in any of a rank's groups makes progress in
     * all of them, and so they all belong to the same thread.
     *
     * @param color ranks that give the same color form a group; a negative one joins none
     * @param key orders the ranks in their new group; equal keys keep the order of this group
     * @return this rank's new group, or null for a negative color. It closes with the group that was joined, or sooner
     *     by its own {@link #close}.
     * @throws RankLostException if a rank was lost before it finished this call
     * @throws MailboxException if another rank made a different call, or after 1,048,575 splits since the join
     */
    public @Nullable Group split(int color, int key) {
        return Splitting.split(this, color, key);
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
        progress.enter();
        try {
            return endpoint.outbox.tokensLeft();
        } finally {
            progress.exit();
        }
    }

    /**
     * Waits until a send token is free. The next {@code startSend} then finds one.
     *
     * @param timeout the longest wait; zero or less means none
     * @return false if the time ran out
     */
    public boolean awaitSendToken(Duration timeout) {
        endpoint.checkMayWait();
        return endpoint.await(endpoint.outbox.tokenIsFree, Backoff.nanos(timeout));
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
        progress.enter();
        try {
            if (!endpoint.completions.hasFinished()) {
                progress.poke();
            }
            return endpoint.completions.reap();
        } finally {
            progress.exit();
        }
    }

    /**
     * As {@link #testAny}, but waits for a request to finish.
     *
     * @param timeout the longest wait; zero or less means none
     * @return the request, whose status may hold an error; null after the timeout, or if none is queued or outstanding
     */
    public @Nullable Request awaitAny(Duration timeout) {
        endpoint.checkMayWait();
        progress.enter();
        try {
            endpoint.await(endpoint.completions.anyFinished, Backoff.nanos(timeout));
            return endpoint.completions.reap();
        } finally {
            progress.exit();
        }
    }

    /**
     * Waits for one of the chosen requests, as {@code MPI_Waitany} does. Each operation is returned once, even one that
     * finished as it started or was cancelled, and the first to end comes first. Requests are skipped if they were never
     * started, or if a test, a wait or {@link Request#status} has reported their end.
     *
     * @param requests of this group, or of any other of the same join; best a list with fast access by index
     * @return the request, whose status may hold an error, or null if all are skipped
     * @throws IllegalStateException if one of them is outstanding in a group that is closed
     */
    public @Nullable Request awaitAnyOf(List<Request> requests) {
        return chosen.awaitAny(requests, Progress.FOREVER);
    }

    /** As {@link #awaitAnyOf(List)}, but it also returns null after {@code timeout}. With zero, it only tests. */
    public @Nullable Request awaitAnyOf(List<Request> requests, Duration timeout) {
        return chosen.awaitAny(requests, Backoff.nanos(timeout));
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
     * Waits for all of the chosen requests and no others, as {@code MPI_Waitall} does.
     *
     * @param requests as for {@link #awaitAnyOf(List)}
     * @throws MailboxException the error of one that failed, as soon as it has; call again to wait for the rest
     */
    public void awaitAllOf(List<Request> requests) {
        chosen.awaitAll(requests, Progress.FOREVER);
    }

    /**
     * As {@link #awaitAllOf(List)}, for {@code timeout} at most. With zero, it only tests.
     *
     * @return false if the time ran out, in which case no request counts as reported
     */
    public boolean awaitAllOf(List<Request> requests, Duration timeout) {
        return chosen.awaitAll(requests, Backoff.nanos(timeout));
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
     *
     * <p>Closing a {@linkplain #split split} group never waits, and leaves every other group open. Closing the group
     * that was joined closes them all.
     */
    @Override
    public void close() {
        endpoint.close();
    }

    /** Names this rank and the group's directory. */
    @Override
    public String toString() {
        return endpoint.toString();
    }
}
