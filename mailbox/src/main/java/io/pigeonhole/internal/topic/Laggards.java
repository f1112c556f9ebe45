package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.protocol.topic.TopicMemory;

/** What a publisher with no room does about the lossless subscribers that hold it: drop the dead, and name the rest. */
public final class Laggards {
    private final TopicFiles files;
    private final TopicMemory memory;
    private long lastCursor;
    private long lastLookAt = System.nanoTime() - Backoff.PATROL_NANOS;
    private long probeAt = lastLookAt;

    public Laggards(TopicFiles files) {
        this.files = files;
        this.memory = files.memory;
    }

    /**
     * Frees the seats of dead subscribers that have no name, and returns whether there were any. A probe is a system
     * call, so it waits while the lowest cursor keeps moving, and comes ten times a second at most.
     */
    public boolean dropTheDead(long lowestCursor) {
        long now = System.nanoTime();
        if (lowestCursor != lastCursor && now - lastLookAt < Backoff.PATROL_NANOS) {
            probeAt = now + Backoff.PATROL_NANOS;
        }
        lastCursor = lowestCursor;
        lastLookAt = now;
        if (now - probeAt < 0) {
            return false;
        }
        probeAt = now + Backoff.PATROL_NANOS;
        return dropTheDead();
    }

    /** As {@link #dropTheDead(long)}, at once. */
    public boolean dropTheDead() {
        boolean dropped = false;
        for (int seat = 0; seat < memory.seats.seats(); seat++) {
            long tenancy = memory.seats.tenancyAcquire(seat);
            if (SubscriberTable.kind(tenancy) == SubscriberTable.LOSSLESS && !files.isSubscriberAlive(seat, tenancy)) {
                dropped |= memory.seats.vacate(seat, tenancy);
            }
        }
        return dropped;
    }

    /** Says who is furthest behind, and what to do about it. */
    public String describeSlowest(long published) {
        int slowest = -1;
        long lowest = Long.MAX_VALUE;
        for (int seat = 0; seat < memory.seats.seats(); seat++) {
            long cursor = memory.subscriberState(seat).cursorAcquire();
            if (SubscriberTable.holdsPublisher(memory.seats.tenancyAcquire(seat)) && cursor < lowest) {
                slowest = seat;
                lowest = cursor;
            }
        }
        if (slowest < 0) {
            return "the lossless subscriber that held it has just left; try again";
        }
        SubscriberState state = memory.subscriberState(slowest);
        return files.describe(slowest, state.name()) + " (pid " + state.pid() + ") is lossless and "
                + (published - state.handledAcquire()) + " messages behind; "
                + (files.isSubscriberAlive(slowest, memory.seats.tenancyAcquire(slowest))
                        ? "it is alive, so let it catch up, or end it"
                        : "it is not running, so restart it, or remove its cursor");
    }
}
