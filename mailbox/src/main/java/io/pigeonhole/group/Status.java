package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.transport.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * How an operation ended. It is filled in place: by a receive that is given it, or by the request that owns it. It
 * belongs to the thread that has the group.
 */
public final class Status {
    final Outcome outcome = new Outcome();

    /** An empty status, to pass to receives. */
    public Status() {}

    /**
     * {@return the rank that sent the message} For a send or a put, it is this rank. If a receive failed without a
     * message, it is the source that it asked for.
     */
    public int source() {
        return outcome.source;
    }

    /** {@return the message's tag} If a receive failed without a message, it is the tag that it asked for. */
    public int tag() {
        return outcome.tag;
    }

    /** {@return the message's length in bytes, even if the buffer was too small for it} */
    public int length() {
        return outcome.length;
    }

    /**
     * {@return how many whole elements were sent, or stored in the buffer} The elements of a {@code byte[]} or a
     * {@code ByteBuffer} are bytes. It is 0 for a probe, and after a failure.
     */
    public int count() {
        return outcome.count();
    }

    /** {@return whether a receive in {@link ReceiveMode#TRUNCATE} dropped the end of its message} */
    public boolean isTruncated() {
        return outcome.isTruncated();
    }

    /** {@return whether the operation was {@linkplain Request#cancel cancelled}} Then it has no message and no error. */
    public boolean isCancelled() {
        return outcome.cancelled;
    }

    /** {@return why the operation failed, or null if it succeeded} */
    public @Nullable MailboxException error() {
        return outcome.error;
    }

    /**
     * Checks that the operation succeeded.
     *
     * @return this status
     * @throws MailboxException the operation's {@linkplain #error error}, if it failed
     */
    public Status orThrow() {
        outcome.orThrow();
        return this;
    }

    /** Gives the length, source and tag, or else the error. */
    @Override
    public String toString() {
        return outcome.toString();
    }

    /** Takes over an outcome, and throws its error if it has one. */
    Status fill(Outcome other) {
        outcome.set(other);
        return orThrow();
    }
}
