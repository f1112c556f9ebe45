package io.pigeonhole.group;

import io.pigeonhole.internal.group.progress.Limits;
import java.time.Duration;
import java.util.Objects;

/** One rank's limits, which need not be the same as the others'. Each split group gets the same limits for itself. Immutable, so any thread may use it. */
public final class GroupOptions {
    private static final int MAX_SEND_TOKENS = 1 << 20;
    private static final GroupOptions DEFAULTS =
            new GroupOptions(new Limits(Duration.ofMinutes(1), 1024, 16 << 20, false));

    final Limits limits;

    private GroupOptions(Limits limits) {
        this.limits = limits;
    }

    /** {@return the defaults: a minute to join, 1,024 send tokens, 16 MiB for unexpected messages, and no thread} */
    public static GroupOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return a copy with another limit on the time to join}
     *
     * @param timeout the longest wait for the other ranks; the default is a minute. In {@link Group#fromEnvironment},
     *     {@code pigeonhole run --join-timeout} overrides it.
     */
    public GroupOptions withJoinTimeout(Duration timeout) {
        return new GroupOptions(limits.withJoinTimeout(Objects.requireNonNull(timeout, "timeout")));
    }

    /**
     * {@return a copy with another limit on outstanding non-blocking sends}
     *
     * @param tokens from 1 to 1,048,576; the default is 1,024
     * @throws IllegalArgumentException if it is outside that range
     */
    public GroupOptions withSendTokens(int tokens) {
        if (tokens < 1 || tokens > MAX_SEND_TOKENS) {
            throw new IllegalArgumentException("send tokens must be from 1 to " + MAX_SEND_TOKENS + ", not " + tokens);
        }
        return new GroupOptions(
                new Limits(limits.joinTimeout(), tokens, limits.unexpectedBytes(), limits.background()));
    }

    /**
     * {@return a copy with another limit on the heap that holds messages which no receive has asked for} Each sender's
     * fixed credit for short messages comes on top. A message that does not fit stays with its sender, whose send
     * waits.
     *
     * @param bytes 0 or more; the default is 16 MiB
     * @throws IllegalArgumentException if it is negative
     */
    public GroupOptions withUnexpectedBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("unexpected bytes must be 0 or more, not " + bytes);
        }
        return new GroupOptions(new Limits(limits.joinTimeout(), limits.sendTokens(), bytes, limits.background()));
    }

    /**
     * {@return a copy with progress in the background on or off} When it is on, a daemon thread moves this rank's
     * messages while the program computes, from about a millisecond after its last call. The thread sleeps when there
     * is nothing to move, and never runs a callback. In return, each call takes a lock, and the first call after a
     * pause waits for the thread to wake and hand over.
     *
     * @param on whether to start the thread; the default is false
     */
    public GroupOptions withBackgroundProgress(boolean on) {
        return new GroupOptions(new Limits(limits.joinTimeout(), limits.sendTokens(), limits.unexpectedBytes(), on));
    }
}
