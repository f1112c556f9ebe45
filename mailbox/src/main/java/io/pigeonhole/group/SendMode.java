package io.pigeonhole.group;

import io.pigeonhole.internal.group.transport.Delivery;
import io.pigeonhole.internal.group.transport.Envelope;

/** When a send counts as complete, and at which priority it travels. Immutable, so any thread may use it. */
public final class SendMode {
    /** Complete when the buffer may be used again. The default. */
    public static final SendMode BUFFERED = new SendMode(Delivery.BUFFERED);

    /** Complete when the receiving rank has the whole message in its own memory, with or without a receive. */
    public static final SendMode DELIVERED = new SendMode(new Delivery(Envelope.DELIVERED, false, "DELIVERED"));

    /** Complete when a receive has matched the message and holds all of it. */
    public static final SendMode SYNCHRONOUS = new SendMode(new Delivery(Envelope.MATCHED, false, "SYNCHRONOUS"));

    final Delivery delivery;
    private final SendMode atHighPriority;

    private SendMode(Delivery delivery) {
        this.delivery = delivery;
        this.atHighPriority = delivery.high()
                ? this
                : new SendMode(new Delivery(delivery.completion(), true, delivery.name() + ".highPriority()"));
    }

    /**
     * {@return the mode with the same completion whose messages pass any backlog of normal ones} It allocates nothing.
     */
    public SendMode highPriority() {
        return atHighPriority;
    }

    /** {@return the mode as it is written in code, such as {@code BUFFERED.highPriority()}} */
    @Override
    public String toString() {
        return delivery.name();
    }
}
