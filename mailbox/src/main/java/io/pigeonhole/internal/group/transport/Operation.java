package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.Request;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The state of one send or receive, reused for the next. As a condition, it holds once there is nothing to wait for. */
public final class Operation implements BooleanSupplier {
    /** The capacity of a receive that only looks. */
    public static final int PROBE = -1;

    public final Outcome outcome;

    /** In a connection, among the posted receives or among the finished: never two of them at once. */
    public final Chain.Link<Operation> link = new Chain.Link<>(this);

    /** Null for the operation that the blocking calls share. */
    public final @Nullable Request request;

    final @Nullable Runnable callback;
    final Completions completions;

    public Stage stage = Stage.IDLE;

    /** Whether it outlived the call that started it, and so counts as outstanding. */
    boolean detached;

    public int rank;
    public int tag;
    public Object memory = Bytes.NONE;
    public int offset;
    public int length;

    public Delivery mode = Delivery.BUFFERED;
    int token;
    int sent;

    /** The error of a send whose buffer shrank, perhaps after its receiver had been promised the bytes. */
    @Nullable
    MailboxException error;

    public long sequence;

    public Operation(Completions completions, @Nullable Request request, Outcome outcome, @Nullable Runnable callback) {
        this.completions = completions;
        this.outcome = outcome;
        this.callback = callback;
        this.request = request;
    }

    public void describe(int rank, int tag, Object memory, int offset, int length) {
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
            case QUEUED, OFFERED, STREAMING, UNACKNOWLEDGED -> "a " + mode.name() + " send to " + peer + label;
            case DUE, DONE -> "a finished request (" + outcome + ")";
        };
    }

    public enum Stage {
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
