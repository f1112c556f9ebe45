package io.pigeonhole.internal.group.transport;

import java.util.function.BooleanSupplier;

/** The callbacks that are due, in all the groups of one engine. They run on the owner's thread, and never nest. */
public final class Callbacks {
    /** Callbacks that keep restarting their requests must not keep the caller for ever. */
    private static final int PER_RUN = 1024;

    final Chain<Operation> due = new Chain<>();
    private boolean running;

    public boolean hasDue() {
        return !due.isEmpty();
    }

    public boolean isRunning() {
        return running;
    }

    /** Stops once the wait is over, as an exception would then take its result from the caller. */
    public int run(BooleanSupplier waitIsOver) {
        int count = 0;
        for (Operation operation;
                count < PER_RUN && (operation = due.peek()) != null && !waitIsOver.getAsBoolean();
                count++) {
            operation.link.unlink();
            if (operation.completions.settleDue(operation)) {
                call(operation);
            }
        }
        return count;
    }

    void call(Operation operation) {
        if (operation.callback != null) {
            running = true;
            try {
                operation.callback.run();
            } finally {
                running = false;
            }
        }
    }
}
