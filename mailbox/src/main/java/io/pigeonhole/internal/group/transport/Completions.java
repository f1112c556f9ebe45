package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.Request;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where finished requests go, so that reaping them never looks at those that are outstanding. */
public final class Completions {
    /** Callbacks that keep restarting their requests must not keep the caller for ever. */
    private static final int CALLBACKS_PER_RUN = 1024;

    private final Chain<Operation> finished = new Chain<>();
    private final Chain<Operation> due = new Chain<>();

    /** Holds once there is a request to reap, or none to wait for. */
    public final BooleanSupplier anyFinished = () -> hasFinished() || outstanding() == 0;

    private int outstanding;
    private boolean inCallback;

    /** How many requests have yet to finish, or to have their callbacks run. */
    public int outstanding() {
        return outstanding;
    }

    public boolean hasFinished() {
        return !finished.isEmpty();
    }

    public boolean hasDue() {
        return !due.isEmpty();
    }

    public boolean isInCallback() {
        return inCallback;
    }

    /** Follows the start of a request's operation. What has succeeded by now is not queued. */
    public void started(Operation operation) {
        if (operation.stage != Operation.Stage.DONE) {
            detach(operation);
        } else if (inCallback && operation.callback != null) {
            detach(operation); // calling it from here would nest without limit
            enqueue(operation);
        } else if (operation.outcome.error != null && operation.callback == null) {
            finished.add(operation.link);
        } else {
            call(operation);
        }
    }

    public void finish(Operation operation, int source, int tag, int length, @Nullable MailboxException error) {
        operation.outcome.set(source, tag, length, error);
        operation.memory = Bytes.NONE;
        operation.stage = Operation.Stage.DONE;
        if (operation.detached) {
            enqueue(operation);
        }
    }

    public void withdrawn(Operation operation) {
        operation.memory = Bytes.NONE;
        operation.stage = Operation.Stage.IDLE;
        if (operation.detached) {
            settle(operation);
        }
    }

    public @Nullable Request reap() {
        Operation operation = finished.poll();
        return operation == null ? null : operation.request;
    }

    /** Stops once the wait is over, as an exception would then take its result from the caller. */
    public int runCallbacks(BooleanSupplier waitIsOver) {
        int count = 0;
        for (Operation operation;
                count < CALLBACKS_PER_RUN && (operation = due.peek()) != null && !waitIsOver.getAsBoolean();
                count++) {
            operation.link.unlink();
            settle(operation);
            operation.stage = Operation.Stage.DONE;
            call(operation);
        }
        return count;
    }

    private void enqueue(Operation operation) {
        if (operation.callback != null) {
            operation.stage = Operation.Stage.DUE;
            due.add(operation.link);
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

    private void call(Operation operation) {
        if (operation.callback != null) {
            inCallback = true;
            try {
                operation.callback.run();
            } finally {
                inCallback = false;
            }
        }
    }
}
