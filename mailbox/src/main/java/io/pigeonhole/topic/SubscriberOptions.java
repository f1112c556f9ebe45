package io.pigeonhole.topic;

import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.SubscriberTable;
import java.time.Duration;
import java.util.Objects;
import org.agrona.concurrent.IdleStrategy;
import org.jspecify.annotations.Nullable;

/** What a subscriber gets, where it starts, and how it waits. Immutable. */
public final class SubscriberOptions {
    private static final SubscriberOptions DEFAULTS =
            new SubscriberOptions(Delivery.LOSSY, Start.NEXT, "", 50_000, null);

    final Delivery delivery;
    final Start start;
    final String name;
    final long spinNanos;
    final @Nullable IdleStrategy idleStrategy;

    private SubscriberOptions(
            Delivery delivery, Start start, String name, long spinNanos, @Nullable IdleStrategy idleStrategy) {
        this.delivery = Objects.requireNonNull(delivery, "delivery");
        this.start = Objects.requireNonNull(start, "start");
        this.name = name;
        this.spinNanos = spinNanos;
        this.idleStrategy = idleStrategy;
    }

    /**
     * Lossy and unnamed, from the next message on. It spins for 50 microseconds and then sleeps.
     *
     * @return the default options
     */
    public static SubscriberOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets what happens when the subscriber is slower than the publisher.
     *
     * @param delivery lossy, lossless or latest
     * @return a copy with this option
     */
    public SubscriberOptions withDelivery(Delivery delivery) {
        return new SubscriberOptions(delivery, start, name, spinNanos, idleStrategy);
    }

    /**
     * Sets where the subscriber starts. A latest subscriber and a named cursor that exists both ignore it.
     *
     * @param start the next message or the oldest
     * @return a copy with this option
     */
    public SubscriberOptions withStart(Start start) {
        return new SubscriberOptions(delivery, start, name, spinNanos, idleStrategy);
    }

    /**
     * Names the subscriber, in errors and in a status. One live subscriber at a time has a name.
     *
     * <p>A lossless subscriber with a name also has a cursor that outlives it, whether it closes or dies. The next one
     * of that name goes on from there. Meanwhile the cursor holds the publisher, until {@link Topic#removeCursor}.
     *
     * @param name up to 96 bytes in UTF-8
     * @return a copy with this option
     * @throws IllegalArgumentException if the name is empty, too long or not valid Unicode
     */
    public SubscriberOptions withName(String name) {
        Names.checkPeerName("subscriber", name);
        return new SubscriberOptions(delivery, start, name, spinNanos, idleStrategy);
    }

    /**
     * Sets how long {@code receive} spins before it sleeps on its bell, in place of any idle strategy.
     *
     * @param spin zero to sleep at once
     * @return a copy with this option
     */
    public SubscriberOptions withSpin(Duration spin) {
        return new SubscriberOptions(delivery, start, name, Backoff.nanos(spin), null);
    }

    /**
     * Makes {@code receive} idle by this strategy, and never sleep on its bell.
     *
     * @param idleStrategy called on the subscriber's thread after each poll that finds nothing
     * @return a copy with this option
     */
    public SubscriberOptions withIdleStrategy(IdleStrategy idleStrategy) {
        return new SubscriberOptions(delivery, start, name, spinNanos, Objects.requireNonNull(idleStrategy));
    }

    int tableKind() {
        if (delivery == Delivery.LOSSLESS) {
            return name.isEmpty() ? SubscriberTable.LOSSLESS : SubscriberTable.NAMED_CURSOR;
        }
        return delivery == Delivery.LOSSY ? SubscriberTable.LOSSY : SubscriberTable.LATEST;
    }
}
