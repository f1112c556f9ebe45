package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.Group;
import org.jspecify.annotations.Nullable;

/** How an operation ended. The machinery writes it, and a {@code Status} shows it. */
public final class Outcome {
    public int source = Group.ANY_SOURCE;
    public int tag = Group.ANY_TAG;
    public int length;
    public @Nullable MailboxException error;
    public boolean cancelled;

    /** The bytes of the caller's memory that the operation was given, and the size of each element there. */
    int capacity;

    int elementBytes = 1;

    public void set(int source, int tag, int length, @Nullable MailboxException error) {
        this.source = source;
        this.tag = tag;
        this.length = length;
        this.error = error;
        this.cancelled = false;
    }

    public void set(Outcome other) {
        set(other.source, other.tag, other.length, other.error);
        capacity = other.capacity;
        elementBytes = other.elementBytes;
    }

    /** How many whole elements were sent or stored. */
    public int count() {
        return error != null || capacity == Operation.PROBE ? 0 : Math.min(length, capacity) / elementBytes;
    }

    public boolean isTruncated() {
        return error == null && capacity != Operation.PROBE && length > capacity;
    }

    public Outcome orThrow() {
        if (error != null) {
            throw error;
        }
        return this;
    }

    @Override
    public String toString() {
        if (error != null) {
            return "failed: " + error.getMessage();
        }
        String cut = isTruncated() ? ", truncated to " + capacity : "";
        return cancelled ? "cancelled" : length + " bytes from rank " + source + " with tag " + tag + cut;
    }
}
