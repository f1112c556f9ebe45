package io.pigeonhole.internal.group.progress;

import io.pigeonhole.group.Group;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Delivery;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.group.transport.Outcome;
import java.util.function.BooleanSupplier;

/** A rank's sends, receives and barriers: it checks the arguments, starts the operation and, if asked, waits. */
public final class Endpoint {
    private static final long LEAVE_NANOS = 5_000_000_000L;

    public final int rank;
    public final int size;
    public final Progress progress;
    public final RankResources resources;

    /** No callback may wait, so at most one blocking call is under way. */
    private final Operation blocking = new Operation(null, new Outcome(), null);

    /** A collective's transfer depends on every rank: its partner may have given up on account of a third. */
    private final BooleanSupplier doneOrDoomed;

    private boolean closed;

    Endpoint(RankResources resources, Limits limits) {
        this.rank = resources.rank;
        this.size = resources.size;
        this.resources = resources;
        this.progress = new Progress(resources, limits);
        this.doneOrDoomed = () -> blocking.getAsBoolean() || progress.barrier.isNextDoomed();
    }

    public void checkAndSend(int destination, int tag, Object src, int offset, int length, Delivery mode) {
        checkMayWait();
        checkSend(destination, tag, src, offset, length);
        send(destination, tag, src, offset, length, mode);
    }

    public Outcome checkAndReceive(int source, int tag, Object dst, int offset, int capacity) {
        checkMayWait();
        checkPattern(source, tag);
        Bytes.checkDestination(dst, offset, capacity);
        return receive(source, tag, dst, offset, capacity);
    }

    public void send(int destination, int tag, Object src, int offset, int length, Delivery mode) {
        if (mode.completion() != Envelope.BUFFERED
                || !progress.outbox.trySend(destination, mode.high(), tag, src, offset, length)) {
            startSend(blocking, destination, tag, src, offset, length, mode);
            awaitBlocking().orThrow();
        }
    }

    /** Returns an outcome that may hold an error, and that the next blocking call overwrites. */
    public Outcome receive(int source, int tag, Object dst, int offset, int capacity) {
        startReceive(blocking, source, tag, dst, offset, capacity);
        return awaitBlocking();
    }

    public void startSend(Operation send, int destination, int tag, Object src, int offset, int length, Delivery mode) {
        if (progress.outbox.isShortOfCredit(destination, mode.high(), length)) {
            progress.pollHighPriority();
        }
        send.describe(destination, tag, src, offset, length);
        send.mode = mode;
        progress.outbox.start(send);
    }

    public void startReceive(Operation receive, int source, int tag, Object dst, int offset, int capacity) {
        if (progress.inbox.hasUnexpected()) {
            progress.pollHighPriority();
        }
        if (source == Group.ANY_SOURCE && progress.inbox.hasLossToReport()) {
            do {
                progress.drain();
            } while (progress.outbox.flush() > 0);
        }
        receive.describe(source, tag, dst, offset, capacity);
        progress.inbox.start(receive);
    }

    /** Takes back an operation of which no other rank knows yet. */
    public boolean withdraw(Operation operation) {
        if (operation.stage == Operation.Stage.POSTED) {
            progress.inbox.withdraw(operation);
        } else if (operation.stage == Operation.Stage.QUEUED) {
            progress.outbox.withdraw(operation);
        } else {
            return false;
        }
        return true;
    }

    public boolean awaitBarrier(long timeoutNanos) {
        if (!progress.barrier.isPending()) {
            throw new IllegalStateException("this rank has not arrived at a barrier; call arrive() first");
        }
        if (!progress.await(progress.barrier, timeoutNanos)) {
            return false;
        }
        progress.drain(); // first, so that the barrier can be awaited again if this throws
        progress.barrier.depart();
        return true;
    }

    public void checkSend(int destination, int tag, Object src, int offset, int length) {
        checkRank("destination", destination);
        if (tag < 0) {
            throw new IllegalArgumentException("a message's tag must be 0 or more, not " + tag);
        }
        checkLength(length);
        Bytes.checkSource(src, offset, length);
    }

    public void checkPattern(int source, int tag) {
        if (source != Group.ANY_SOURCE) {
            checkRank("source", source);
        }
        if (tag < Group.ANY_TAG) {
            throw new IllegalArgumentException("the tag must be 0 or more, or Group.ANY_TAG, not " + tag);
        }
    }

    public void checkRank(String role, int other) {
        if (other < 0 || other >= size) {
            throw new IllegalArgumentException(
                    "the " + role + " must be a rank from 0 to " + (size - 1) + ", not " + other);
        }
    }

    public static void checkLength(int length) {
        if (length > Group.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("a message of " + length + " bytes is above the limit of "
                    + Group.MAX_MESSAGE_BYTES + "; split it, or put it in a window");
        }
    }

    public void checkOpen() {
        if (closed) {
            throw new IllegalStateException(resources + " is closed");
        }
    }

    public void checkMayWait() {
        checkOpen();
        if (progress.completions.isInCallback()) {
            throw new IllegalStateException("a callback may not wait, test or poke; start a request instead");
        }
    }

    public void close() {
        if (!closed) {
            closed = true;
            try (resources) {
                progress.leave(LEAVE_NANOS);
            }
        }
    }

    /** Closes the group when a call cannot be left half done, and keeps the cause in front. */
    public void abandon(Throwable cause) {
        try {
            close();
        } catch (RuntimeException | Error e) {
            RankResources.suppress(cause, e);
        }
    }

    private Outcome awaitBlocking() {
        boolean collective = blocking.tag == Envelope.COLLECTIVE_TAG;
        try {
            progress.await(collective ? doneOrDoomed : blocking, Progress.FOREVER);
            if (collective) {
                progress.barrier.checkNextIsPossible();
            }
            return blocking.outcome;
        } catch (RuntimeException | Error e) {
            if (e instanceof OutOfMemoryError && !collective && blocking.getAsBoolean()) {
                return blocking.outcome; // the failure was a later frame's, which stays for the next call
            }
            boolean bufferIsFree = withdraw(blocking) || (collective && blocking.getAsBoolean());
            if (!bufferIsFree || (collective && !progress.barrier.isNextDoomed())) {
                abandon(e);
            }
            throw e;
        }
    }
}
