package io.pigeonhole.internal.group.progress;

import java.time.Duration;

/** The values of a {@code GroupOptions}. */
public record Limits(Duration joinTimeout, int sendTokens, long unexpectedBytes, boolean background) {
    public Limits withJoinTimeout(Duration timeout) {
        return new Limits(timeout, sendTokens, unexpectedBytes, background);
    }
}
