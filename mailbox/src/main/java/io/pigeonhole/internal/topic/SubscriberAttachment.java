package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.Seat;
import io.pigeonhole.protocol.topic.Seating;
import io.pigeonhole.protocol.topic.TopicReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A subscriber's hold on a topic: its seat, its locks and its bell. */
public final class SubscriberAttachment implements Guarded {
    public final TopicFiles files;
    public final String name;
    final Seat seat;
    final Seating seating;
    final TopicReader reader;
    private final OwnerLock owner;
    private final LockFile.@Nullable Lock nameLock;
    private @Nullable Sleeper<?> sleeper;

    SubscriberAttachment(
            TopicFiles files,
            String name,
            Seating seating,
            TopicReader reader,
            OwnerLock owner,
            LockFile.@Nullable Lock nameLock) {
        this.files = files;
        this.name = name;
        this.seat = files.memory.seat(seating.index);
        this.seating = seating;
        this.reader = reader;
        this.owner = owner;
        this.nameLock = nameLock;
    }

    /** Takes over the subscriber's sleeper, to wake it and close it. */
    public void own(Sleeper<?> sleeper) {
        this.sleeper = sleeper;
    }

    public long missed() {
        return reader.missed();
    }

    @Override
    public void wake() {
        Objects.requireNonNull(sleeper).wakeup();
    }

    @Override
    public void release() {
        try (nameLock;
                owner;
                Sleeper<?> unused = sleeper) {
            seating.leave();
        }
    }

    @Override
    public String toString() {
        return files.describe(seating.index, name) + " of " + files;
    }
}
