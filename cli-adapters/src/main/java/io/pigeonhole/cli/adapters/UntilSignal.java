package io.pigeonhole.cli.adapters;

import java.util.concurrent.atomic.AtomicBoolean;

/** Runs a command's loop, and closes what it runs on when the loop ends or a signal such as Ctrl-C comes. */
final class UntilSignal {
    private UntilSignal() {}

    static void run(Runnable loop, Runnable close) {
        AtomicBoolean signalled = new AtomicBoolean();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            signalled.set(true);
            close.run();
        }));
        try {
            loop.run();
        } catch (IllegalStateException closedUnderTheLoop) {
            if (!signalled.get()) {
                throw closedUnderTheLoop;
            }
        } finally {
            close.run();
        }
    }
}
