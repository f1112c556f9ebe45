package io.pigeonhole;

import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.time.Duration;
import java.util.Objects;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** How a receiver waits, takes turns, counts a message as handled, and tells about senders. Immutable. */
public final class ReceiverOptions {
    private static final ReceiverOptions DEFAULTS =
            new ReceiverOptions(Sleeper.DEFAULT_SPIN_NANOS, null, false, null, MessageView.MAX_PER_POLL);

    final long spinNanos;
    final @Nullable IdleStrategy idleStrategy;
    final boolean manualCommit;
    final @Nullable SenderListener listener;
    final int senderShare;

    private ReceiverOptions(
            long spinNanos,
            @Nullable IdleStrategy idleStrategy,
            boolean manualCommit,
            @Nullable SenderListener listener,
            int senderShare) {
        this.spinNanos = spinNanos;
        this.idleStrategy = idleStrategy;
        this.manualCommit = manualCommit;
        this.listener = listener;
        this.senderShare = senderShare;
    }

    /**
     * Spins for 50 microseconds and then sleeps, and counts a message as handled when its handler returns.
     *
     * @return the default options
     */
    public static ReceiverOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets how long {@code receive} spins before it sleeps on the bell, in place of any idle strategy.
     *
     * @param spin zero to sleep at once
     * @return a copy with this option
     */
    public ReceiverOptions withSpin(Duration spin) {
        return new ReceiverOptions(Backoff.nanos(spin), null, manualCommit, listener, senderShare);
    }

    /**
     * Makes {@code receive} idle by this strategy, and never sleep on the bell.
     *
     * @param idleStrategy called on the receiver's thread after each poll that finds nothing
     * @return a copy with this option
     */
    public ReceiverOptions withIdleStrategy(IdleStrategy idleStrategy) {
        return new ReceiverOptions(
                spinNanos, Objects.requireNonNull(idleStrategy), manualCommit, listener, senderShare);
    }

    /**
     * Counts messages as handled only at {@link Receiver#commit}. Until then they take up room in their slots, and a
     * successor would receive them again.
     *
     * @return a copy with this option
     */
    public ReceiverOptions withManualCommit() {
        return new ReceiverOptions(spinNanos, idleStrategy, true, listener, senderShare);
    }

    /**
     * Reports senders' comings and goings. Each poll then reads the clock, and probes their locks every 50 ms.
     *
     * @param listener called on the receiver's thread, inside {@code poll} and {@code receive}
     * @return a copy with this option
     */
    public ReceiverOptions withListener(SenderListener listener) {
        return new ReceiverOptions(
                spinNanos, idleStrategy, manualCommit, Objects.requireNonNull(listener), senderShare);
    }

    /**
     * Sets how many messages a poll takes from one sender before it turns to the next. An urgent message waits behind at
     * most so many from each other sender. A smaller share makes a stream cost more polls.
     *
     * @param messages 1 or more; the default is 256
     * @return a copy with this option
     * @throws IllegalArgumentException if it is below 1
     */
    public ReceiverOptions withSenderShare(int messages) {
        if (messages < 1) {
            throw new IllegalArgumentException("a sender's share must be 1 or more messages, not " + messages);
        }
        return new ReceiverOptions(spinNanos, idleStrategy, manualCommit, listener, messages);
    }
}
