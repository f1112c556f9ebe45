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

    public void set(int source, int tag, int length, @Nullable MailboxException error) {
        this.source = source;
        this.tag = tag;
        this.length = length;
        this.error = error;
    }

    public Outcome orThrow() {
        if (error != null) {
            throw error;
        }
        return this;
    }

    @Override
    public String toString() {
        return error != null
                ? "failed: " + error.getMessage()
                : length + " bytes from rank " + source + " with tag " + tag;
    }
}
