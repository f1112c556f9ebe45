package io.pigeonhole.protocol.topic;

import io.pigeonhole.layout.LatestTable;
import io.pigeonhole.layout.Mark;
import io.pigeonhole.layout.PublisherCounts;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.layout.TopicSignals;
import org.jspecify.annotations.Nullable;

/** All that a topic's peers share. Always {@code oldest <= intent <= recent}. Any thread may use it. */
public final class TopicMemory {
    private static final int MAX_CHUNK = 16 << 10;

    public final TopicSignals signals;
    public final Mark oldest;
    public final Mark intent;
    public final Mark recent;
    public final SubscriberTable seats;
    public final PublisherCounts counts;
    public final Ring ring;
    public final @Nullable LatestTable latest;

    /** How much room is reclaimed at a time: a power of two. */
    final int chunk;

    final Damage damage;
    private final SubscriberState[] entries;

    public TopicMemory(TopicGeometry geometry, Region control, Damage damage) {
        this.signals = TopicGeometry.signals(control);
        this.oldest = TopicGeometry.oldest(control);
        this.intent = TopicGeometry.intent(control);
        this.recent = TopicGeometry.recent(control);
        this.seats = geometry.subscriberTable(control);
        this.counts = TopicGeometry.counts(control);
        this.ring = new Ring(geometry.ring(control));
        this.latest = geometry.hasLatest() ? geometry.latestTable(control) : null;
        this.chunk = Math.min(MAX_CHUNK, ring.capacity() / 16);
        this.damage = damage;
        this.entries = new SubscriberState[geometry.subscribers()];
        for (int seat = 0; seat < entries.length; seat++) {
            entries[seat] = geometry.subscriberState(control, seat);
        }
    }

    public SubscriberState subscriberState(int seat) {
        return entries[seat];
    }

    /** The number of the last message, or 0 before the first. */
    public long published() {
        return new RingWalk(this).toEnd().count;
    }

    /** Whether a multiple of the chunk lies above one position and not above the other. */
    static boolean crossesChunk(long from, long to, int chunk) {
        return (from ^ to) >= chunk;
    }
}
