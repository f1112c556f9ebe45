package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.Request;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where finished requests go, so that reaping them never looks at those that are outstanding. */
public final class Completions {
    public final Tally tally;
    private final Callbacks callbacks;
    private final Chain<Operation> finished = new Chain<>();

    /** Holds once there is a request to reap, or none to wait for. */
    public final BooleanSupplier anyFinished = () -> hasFinished() || outstanding() == 0;

    private int outstanding;
    private boolean closed;

    public Completions(Callbacks callbacks, Tally tally) {
        this.tally = tally;
        this.callbacks = callbacks;
    }

    /** How many requests have yet to finish, or to have their callbacks run. */
    public int outstanding() {
        return outstanding;
    }

    public boolean hasFinished() {
        return !finished.isEmpty();
    }

    /** Follows the start of a request's operation. What has succeeded by now is not queued. */
    public void started(Operation operation) {
        operation.untold = true;
        if (operation.stage != Operation.Stage.DONE) {
            detach(operation);
        } else if (callbacks.isRunning() && operation.callback != null) {
            detach(operation); // calling it from here would nest without limit
            enqueue(operation);
        } else if (operation.outcome.error != null && operation.callback == null) {
            finished.add(operation.link);
        } else {
            callbacks.call(operation);
        }
    }

    public void finish(Operation operation, int source, int tag, int length, @Nullable MailboxException error) {
        operation.outcome.set(source, tag, length, error);
        operation.outcome.capacity = operation.length;
        operation.outcome.elementBytes = Bytes.elementBytes(operation.memory);
        operation.sequence = tally.ended++;
        tally.failed += error == null ? 0 : 1;
        operation.memory = Bytes.NONE;
        operation.stage = Operation.Stage.DONE;
        if (operation.detached) {
            enqueue(operation);
        }
    }

    public void withdrawn(Operation operation) {
        operation.outcome.set(Group.ANY_SOURCE, Group.ANY_TAG, 0, null);
        operation.outcome.cancelled = true;
        operation.sequence = tally.ended++;
        operation.memory = Bytes.NONE;
        operation.stage = Operation.Stage.IDLE;
        if (operation.detached) {
            settle(operation);
        }
    }

    public @Nullable Request reap() {
        Operation operation = finished.poll();
        if (operation == null) {
            return null;
        }
        operation.untold = false;
        return operation.request;
    }

    public void close() {
        closed = true;
        tally.closed++;
    }

    /** Returns whether the callback may run, which it may not once the group is closed. */
    boolean settleDue(Operation operation) {
        if (!closed) {
            settle(operation);
            operation.stage = Operation.Stage.DONE;
            tally.failed += operation.outcome.error == null ? 0 : 1; // only now can a wait see the failure
        }
        return !closed;
    }

    private void enqueue(Operation operation) {
        if (operation.callback != null) {
            operation.stage = Operation.Stage.DUE;
            callbacks.due.add(operation.link);
        } else {
            settle(operation);
            finished.add(operation.link);
        }
    }

    private void detach(Operation operation) {
        operation.detached = true;
        outstanding++;
    }

    private void settle(Operation operation) {
        operation.detached = false;
        outstanding--;
    }
}
