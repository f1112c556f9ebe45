package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.BufferTooSmallException;
import io.pigeonhole.group.RankLostException;
import io.pigeonhole.group.Status;
import org.jspecify.annotations.Nullable;

/** What the machinery does with the public types and a user may not. The exported package implements it. */
public interface ApiAccess {
    void fill(Status status, int source, int tag, int length, @Nullable MailboxException error);

    RankLostException rankLost(int rank, String message);

    BufferTooSmallException bufferTooSmall(int source, int tag, int length, int capacity);
}
