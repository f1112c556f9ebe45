package io.pigeonhole.group;

import io.pigeonhole.internal.group.progress.Limits;
import java.time.Duration;
import java.util.Objects;

/** One rank's limits, which need not be the same as the others'. Immutable, so any thread may use it. */
public final class GroupOptions {
    private static final int MAX_SEND_TOKENS = 1 << 20;
    private static final GroupOptions DEFAULTS = new GroupOptions(Duration.ofSeconds(60), 1024, 16 << 20);

    final Limits limits;

    private GroupOptions(Duration joinTimeout, int sendTokens, long unexpectedBytes) {
        this.limits = new Limits(joinTimeout, sendTokens, unexpectedBytes);
    }

    /** {@return the defaults: a minute to join, 1,024 send tokens, and 16 MiB for unexpected messages} */
    public static GroupOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return a copy with another limit on the time to join}
     *
     * @param timeout the longest wait for the other ranks; the default is a minute
     */
    public GroupOptions withJoinTimeout(Duration timeout) {
        return new GroupOptions(
                Objects.requireNonNull(timeout, "timeout"), limits.sendTokens(), limits.unexpectedBytes());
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
        return new GroupOptions(limits.joinTimeout(), tokens, limits.unexpectedBytes());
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
        return new GroupOptions(limits.joinTimeout(), limits.sendTokens(), bytes);
    }
}
