package io.pigeonhole.internal.receiving;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Objects;

/**
 * The waiting calls of a receiver, a responder or a subscriber: their checks, and the {@link Sleeper} inside the guard.
 * Each method leaves the guard inline, as a call to a helper could overflow the stack with the guard still held.
 *
 * @param <H> the handler
 */
public final class Waiter<H> {
    /** What the guard says of a call during another. */
    public static final String WHEN_BUSY =
            " was called from inside a handler or from two threads; let the first call return";

    public final Sleeper<H> sleeper;
    private final CloseGuard guard;

    public Waiter(CloseGuard guard, Sleeper<H> sleeper) {
        this.guard = guard;
        this.sleeper = sleeper;
    }

    public static void checkPoll(Object handler, int limit) {
        Objects.requireNonNull(handler, "handler");
        if (limit < 0) {
            throw new IllegalArgumentException("the limit must be 0 or more, not " + limit);
        }
    }

    /** A wait for no message at all could only spin until its timeout. */
    public static int checkReceiveLimit(int limit) {
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be 1 or more, not " + limit);
        }
        return limit;
    }

    public int receive(H handler, Duration timeout) {
        Objects.requireNonNull(handler, "handler");
        Objects.requireNonNull(timeout, "timeout");
        guard.enter();
        try {
            return sleeper.await(handler, timeout);
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    public long prepareSelect(Selector selector, Object keyAttachment) {
        Objects.requireNonNull(selector, "selector");
        guard.enter();
        try {
            return sleeper.prepareSelect(selector, keyAttachment);
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }
}
