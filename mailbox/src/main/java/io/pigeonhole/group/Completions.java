package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where finished requests go, so that reaping them never looks at those that are outstanding. */
final class Completions {
    /** Callbacks that keep restarting their requests must not keep the caller for ever. */
    private static final int CALLBACKS_PER_RUN = 1024;

    private final Chain<Operation> finished = new Chain<>();
    private final Chain<Operation> due = new Chain<>();
    private int outstanding;
    private boolean inCallback;

    /** How many requests have yet to finish, or to have their callbacks run. */
    int outstanding() {
        return outstanding;
    }

    boolean hasFinished() {
        return !finished.isEmpty();
    }

    boolean hasDue() {
        return !due.isEmpty();
    }

    boolean isInCallback() {
        return inCallback;
    }

    /** Follows the start of a request's operation. What has succeeded by now is not queued. */
    void started(Operation operation) {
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

    void finish(Operation operation, int source, int tag, int length, @Nullable MailboxException error) {
        operation.status.set(source, tag, length, error);
        operation.memory = Arrival.NO_BYTES;
        operation.stage = Operation.Stage.DONE;
        if (operation.detached) {
            enqueue(operation);
        }
    }

    void withdrawn(Operation operation) {
        operation.memory = Arrival.NO_BYTES;
        operation.stage = Operation.Stage.IDLE;
        if (operation.detached) {
            settle(operation);
        }
    }

    @Nullable
    Request reap() {
        Operation operation = finished.poll();
        return operation == null ? null : operation.request;
    }

    /** Stops once the wait is over, as an exception would then take its result from the caller. */
    int runCallbacks(BooleanSupplier waitIsOver) {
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
        if (request != null && request.callback != null) {
            inCallback = true;
            try {
                request.callback.onFinished(request, operation.status);
            } finally {
                inCallback = false;
            }
        }
    }

    private static boolean hasCallback(Operation operation) {
        return operation.request != null && operation.request.callback != null;
    }
}
