package io.pigeonhole.journal;

import net.openhft.chronicle.core.time.SystemTimeProvider;

/**
 * The time in nanoseconds since 1970. Chronicle's clock reads two of the system's, which is a large part of an append.
 * So this asks it once in a poll, and goes on from there by {@link System#nanoTime}.
 */
final class PollClock {
    private boolean isSet;
    private long offset;

    void beginPoll() {
        isSet = false;
    }

    long now() {
        if (isSet) {
            return System.nanoTime() + offset;
        }
        long time = SystemTimeProvider.CLOCK.currentTimeNanos();
        offset = time - System.nanoTime(); // in this order, a pause puts no time in the future
        isSet = true;
        return time;
    }
}
