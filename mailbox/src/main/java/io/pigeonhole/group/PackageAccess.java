package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.group.transport.ApiAccess;
import org.jspecify.annotations.Nullable;

/** Lends the machinery the few members of this package that are not public. */
enum PackageAccess implements ApiAccess {
    INSTANCE;

    @Override
    public void fill(Status status, int source, int tag, int length, @Nullable MailboxException error) {
        status.set(source, tag, length, error);
    }

    @Override
    public RankLostException rankLost(int rank, String message) {
        return new RankLostException(rank, message);
    }

    @Override
    public BufferTooSmallException bufferTooSmall(int source, int tag, int length, int capacity) {
        return new BufferTooSmallException(source, tag, length, capacity);
    }
}
