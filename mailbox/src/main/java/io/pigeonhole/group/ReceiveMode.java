package io.pigeonhole.group;

import io.pigeonhole.internal.group.transport.Reception;

/**
 * Which priorities a receive takes, and what it does with a message that is too long for its buffer. Immutable, so any
 * thread may use it.
 *
 * <pre>{@code
 * request.startReceive(Group.ANY_SOURCE, ALARM, buffer, ReceiveMode.TRUNCATE.highPriorityOnly());
 * }</pre>
 */
public final class ReceiveMode {
    /** A message that is too long fails the receive with a {@link BufferTooSmallException}, and is kept. The default. */
    public static final ReceiveMode WHOLE = new ReceiveMode("WHOLE", false);

    /**
     * A message that is too long fills the buffer, and the rest of it is dropped. The receive succeeds, and
     * {@link Status#isTruncated} says so. To discard a message, receive it in this mode into an empty buffer.
     */
    public static final ReceiveMode TRUNCATE = new ReceiveMode("TRUNCATE", true);

    final Reception reception;
    private final String name;
    private final ReceiveMode atEither;
    private final ReceiveMode atHigh;
    private final ReceiveMode atNormal;

    private ReceiveMode(String name, boolean truncates) {
        this.reception = new Reception(true, true, truncates);
        this.name = name;
        this.atEither = this;
        this.atHigh = new ReceiveMode(this, true);
        this.atNormal = new ReceiveMode(this, false);
    }

    private ReceiveMode(ReceiveMode atEither, boolean high) {
        this.reception = new Reception(!high, high, atEither.reception.truncates());
        this.name = atEither.name + (high ? ".highPriorityOnly()" : ".normalPriorityOnly()");
        this.atEither = atEither;
        this.atHigh = this;
        this.atNormal = this;
    }

    /** {@return this mode, but matching only messages sent at {@link SendMode#highPriority}} It allocates nothing. */
    public ReceiveMode highPriorityOnly() {
        return atEither.atHigh;
    }

    /** {@return this mode, but matching only messages of normal priority} It allocates nothing. */
    public ReceiveMode normalPriorityOnly() {
        return atEither.atNormal;
    }

    /** {@return the mode as it is written in code, such as {@code TRUNCATE.highPriorityOnly()}} */
    @Override
    public String toString() {
        return name;
    }
}
