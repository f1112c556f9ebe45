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

    /** These two count bytes, whatever the memory's type. */
    public long position;

    public int length;

    public Reception reception = Reception.WHOLE;
    public Delivery mode = Delivery.BUFFERED;
    int token;
    int sent;

    /** The error of a send whose buffer shrank, perhaps after its receiver had been promised the bytes. */
    @Nullable
    MailboxException error;

    /** Orders the receives that are posted, and later the operations that have ended. */
    public long sequence;

    /** Whether it was started, and no test, wait or look at its status has told the caller of its end. */
    public boolean untold;

    public Operation(Completions completions, @Nullable Request request, Outcome outcome, @Nullable Runnable callback) {
        this.completions = completions;
        this.outcome = outcome;
        this.callback = callback;
        this.request = request;
    }

    public void describe(int rank, int tag, Object memory, long position, int length) {
        this.rank = rank;
        this.tag = tag;
        this.memory = memory;
        this.position = position;
        this.length = length;
    }

    /** Whether this receive can take a message of that length. A probe takes none. */
    public boolean fits(int messageLength) {
        return (messageLength <= length || reception.truncates())
                && !Bytes.hasShrunk(memory, position + Math.min(messageLength, length));
    }

    /** How many of a message's bytes, from {@code from} on, this receive has room for. */
    public int roomFor(int from, int bytes) {
        return Math.max(0, Math.min(bytes, length - from));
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
            case IDLE -> outcome.cancelled ? "a cancelled request" : "an idle request";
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
