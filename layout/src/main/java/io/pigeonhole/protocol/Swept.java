package io.pigeonhole.protocol;

/**
 * What a {@link Sweep} visits: the reader of a slot, or of a cell. It is a class and not an interface, so that the JIT
 * needs no type check in a process that has only one of the two.
 *
 * @param <R> the subclass
 */
public abstract non-sealed class Swept<R extends Swept<R>> extends MessageFacts {
    /** The sweep's link in its circle of busy readers, which it sets before use. */
    @SuppressWarnings("NullAway.Init")
    R nextBusy;

    /** A number that changes with every message. */
    public abstract long position();

    /** Whether there is nothing to read. A plain load does, as the reader looks again before any reading. */
    protected abstract boolean isEmpty();

    /** Whether something is waiting, by a look that may take its time. */
    public abstract boolean hasFrame();
}
