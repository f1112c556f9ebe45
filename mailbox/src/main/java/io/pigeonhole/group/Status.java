package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import org.jspecify.annotations.Nullable;

/**
 * How an operation ended. It is filled in place: by a receive that is given it, or by the request that owns it. It
 * belongs to the thread that has the group.
 */
public final class Status {
    private int source = Group.ANY_SOURCE;
    private int tag = Group.ANY_TAG;
    private int length;
    private @Nullable MailboxException error;

    /** An empty status, to pass to receives. */
    public Status() {}

    /** The rank that sent the message. If a receive failed without one, the source that it asked for. */
    public int source() {
        return source;
    }

    /** The message's tag. If a receive failed without one, the tag that it asked for. */
    public int tag() {
        return tag;
    }

    /** The message's length in bytes, even if the buffer was too small for it. */
    public int length() {
        return length;
    }

    /** Why the operation failed, or null if it succeeded. */
    public @Nullable MailboxException error() {
        return error;
    }

    /** Returns this status if the operation succeeded, and throws its error if not. */
    public Status orThrow() {
        if (error != null) {
            throw error;
        }
        return this;
    }

    /** Gives the length, source and tag, or else the error. */
    @Override
    public String toString() {
        return error != null
                ? "failed: " + error.getMessage()
                : length + " bytes from rank " + source + " with tag " + tag;
    }

    Status copy(Status other) {
        set(other.source, other.tag, other.length, other.error);
        return this;
    }

    void set(int source, int tag, int length, @Nullable MailboxException error) {
        this.source = source;
        this.tag = tag;
        this.length = length;
        this.error = error;
    }
}
