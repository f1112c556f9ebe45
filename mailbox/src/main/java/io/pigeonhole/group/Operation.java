package io.pigeonhole.group;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The state of one send or receive, reused for the next. As a condition, it holds once there is nothing to wait for. */
final class Operation implements BooleanSupplier {
    /** The capacity of a receive that only looks. */
    static final int PROBE = -1;

    final Status status = new Status();

    /** In a lane, among the posted receives or among the finished: never two of them at once. */
    final Chain.Link<Operation> link = new Chain.Link<>(this);

    /** Null for the operation that the blocking calls share. */
    final @Nullable Request request;

    Stage stage = Stage.IDLE;

    /** Whether it outlived the call that started it, and so counts as outstanding. */
    boolean detached;

    int rank;
    int tag;
    Object memory = Arrival.NO_BYTES;
    int offset;
    int length;

    SendMode mode = SendMode.BUFFERED;
    int token;
    int sent;

    /** Whether a send's buffer shrank after its receiver had been promised the bytes. */
    boolean spoiled;

    long sequence;

    Operation(@Nullable Request request) {
        this.request = request;
    }

    void describe(int rank, int tag, Object memory, int offset, int length) {
        this.rank = rank;
        this.tag = tag;
        this.memory = memory;
        this.offset = offset;
        this.length = length;
    }

    @Override
    public boolean getAsBoolean() {
        return stage == Stage.DONE || stage == Stage.IDLE;
    }

    @Override
    public String toString() {
        String peer = rank == Group.ANY_SOURCE ? "any rank" : "rank " + rank;
        String label = tag == Group.ANY_TAG ? " with any tag" : " with tag " + tag;
        return switch (stage) {
            case IDLE -> "an idle request";
            case POSTED, FILLING -> "a receive from " + peer + label;
            case QUEUED, OFFERED, STREAMING, UNACKNOWLEDGED -> "a " + mode + " send to " + peer + label;
            case DUE, DONE -> "a finished request (" + status + ")";
        };
    }

    enum Stage {
        IDLE,
        /** A receive without a message. */
        POSTED,
        /** A receive whose message is coming in parts. */
        FILLING,
        /** A send of which nothing has been written. */
        QUEUED,
        OFFERED,
        STREAMING,
        UNACKNOWLEDGED,
        /** Finished, but its callback has yet to run. */
        DUE,
        DONE
    }
}
