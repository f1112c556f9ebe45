package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.Request;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where finished requests go, so that reaping them never looks at those that are outstanding. */
public final class Completions {
    /** Callbacks that keep restarting their requests must not keep the caller for ever. */
    private static final int CALLBACKS_PER_RUN = 1024;

    private final ApiAccess api;
    private final Chain<Operation> finished = new Chain<>();
    private final Chain<Operation> due = new Chain<>();
    private int outstanding;
    private boolean inCallback;

    public Completions(ApiAccess api) {
        this.api = api;
    }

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
        } else if (inCallback && hasCallback(operation)) {
            detach(operation); // calling it from here would nest without limit
            enqueue(operation);
        } else if (operation.status.error() != null && !hasCallback(operation)) {
            finished.add(operation.link);
        } else {
            call(operation);
        }
    }

    public void finish(Operation operation, int source, int tag, int length, @Nullable MailboxException error) {
        api.fill(operation.status, source, tag, length, error);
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
        if (hasCallback(operation)) {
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
        Request request = operation.request;
        if (request != null && operation.callback != null) {
            inCallback = true;
            try {
                operation.callback.onFinished(request, operation.status);
            } finally {
                inCallback = false;
            }
        }
    }

    private static boolean hasCallback(Operation operation) {
        return operation.callback != null;
    }
}
