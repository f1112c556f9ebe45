package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.ReceiverAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.protocol.Sweep;
import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** How a receiver passes the time between messages: spinning, sleeping on the bell, and the timed backstop. */
final class Sleeper {
    private static final long MILLISECOND = 1_000_000;
    private static final long FILE_CHECK_NANOS = 500 * MILLISECOND;
    private static final int POLLS_PER_CLOCK = 16;

    private final ReceiverAttachment attachment;
    private final CloseGuard guard;
    private final Sweep sweep;
    private final Dispatcher dispatcher;
    private final long spinNanos;
    private final @Nullable IdleStrategy idleStrategy;
    private final AtomicBoolean woken = new AtomicBoolean();

    /** These deadlines persist across calls, so that neither short timeouts nor other senders' traffic put them off. */
    private long backstopAt = System.nanoTime() + Backoff.PATROL_NANOS;

    private long fileCheckAt = backstopAt;

    Sleeper(
            ReceiverAttachment attachment,
            CloseGuard guard,
            Sweep sweep,
            Dispatcher dispatcher,
            ReceiverOptions options) {
        this.attachment = attachment;
        this.guard = guard;
        this.sweep = sweep;
        this.dispatcher = dispatcher;
        this.spinNanos = options.spinNanos;
        this.idleStrategy = options.idleStrategy;
    }

    /** Polls until there is a message, a deferral, a wake-up or no time left. */
    int await(MessageHandler handler, long timeoutNanos) {
        long start = System.nanoTime();
        if (idleStrategy != null) {
            idleStrategy.reset();
        }
        for (long now = start; ; now = System.nanoTime()) {
            long waited = now - start;
            boolean last = waited >= timeoutNanos || (woken.get() && woken.getAndSet(false));
            boolean deferred = dispatcher.hasDeferred();
            guard.checkOpen();
            patrol(now, last || deferred || waited >= Math.min(spinNanos, MILLISECOND));
            if (!last) {
                Backoff.checkInterrupt(attachment.files);
            }
            if (deferred) {
                return 0;
            }
            int polls = last ? 1 : idle(now, waited, timeoutNanos - waited);
            for (int i = 0; i < polls && !dispatcher.hasDeferred(); i++) {
                int handled = dispatcher.poll(handler, Integer.MAX_VALUE);
                if (handled > 0 || last) {
                    return handled;
                }
                Thread.onSpinWait();
            }
        }
    }

    /** Gets ready to sleep in a caller's selector, and returns for how many milliseconds at most. */
    long prepareSelect(Selector selector, Object keyAttachment) {
        long now = System.nanoTime();
        patrol(now, true);
        try {
            attachment.bell().drainFor(selector, keyAttachment);
        } catch (IOException e) {
            throw attachment.files.directory.failure("drain the bell of", e);
        }
        if (!trySleep(now) || woken.getAndSet(false)) {
            selector.wakeup();
        }
        return toMillis(backstopAt - now);
    }

    void wakeup() {
        woken.set(true);
        attachment.wake();
    }

    /** Idles once, and returns how many polls should follow. */
    private int idle(long now, long waited, long left) {
        if (idleStrategy != null) {
            idleStrategy.idle();
        } else if (waited >= spinNanos) {
            sleep(now, left);
        } else {
            if (waited >= spinNanos / 2) {
                announceSleep(now); // early, so that the rest of the spin finds any unfenced send
            }
            return POLLS_PER_CLOCK;
        }
        return 1;
    }

    private void sleep(long now, long left) {
        try {
            boolean wakeable =
                    attachment.hasBell(); // a wake-up or close before the binding reached no bell: look again
            Bell bell = attachment.bell();
            bell.drain();
            if (wakeable && trySleep(now)) {
                bell.await(toMillis(Math.min(left, backstopAt - now)));
            }
        } catch (IOException e) {
            throw attachment.files.directory.failure("sleep on the bell of", e);
        }
    }

    /** The bit of a slot that is not attached yet was lowered with no look at it, hence the test for changes. */
    private boolean trySleep(long now) {
        announceSleep(now);
        return sweep.trySleep() && !dispatcher.hasChanges();
    }

    /** A sender that has not yet seen MAY_SLEEP did not fence, so the first sleep after it is a short one. */
    private void announceSleep(long now) {
        if (sweep.announceSleep()) {
            backstopAt = now + MILLISECOND;
        }
    }

    private void patrol(long now, boolean idle) {
        if (now - backstopAt >= 0) {
            backstopAt = now + Backoff.PATROL_NANOS;
            sweep.lookAtAll();
        }
        if (idle && now - fileCheckAt >= 0) {
            attachment.files.patrol();
            fileCheckAt = now + FILE_CHECK_NANOS;
        }
    }

    private static long toMillis(long nanos) {
        return Math.max(1, (nanos + MILLISECOND - 1) / MILLISECOND);
    }
}
