package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.protocol.topic.Subscription;
import io.pigeonhole.protocol.topic.TopicReader;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A subscriber's hold on a topic: its seat, its locks and its bell. */
public final class SubscriberAttachment implements Guarded {
    public final TopicFiles files;
    public final String name;
    final SubscriberState state;
    final Subscription subscription;
    final TopicReader reader;
    private final OwnerLock owner;
    private final LockFile.@Nullable Lock nameLock;
    private @Nullable Sleeper<?> sleeper;

    SubscriberAttachment(
            TopicFiles files,
            String name,
            Subscription subscription,
            TopicReader reader,
            OwnerLock owner,
            LockFile.@Nullable Lock nameLock) {
        this.files = files;
        this.name = name;
        this.state = files.memory.subscriberState(subscription.index);
        this.subscription = subscription;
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
            subscription.leave();
        }
    }

    @Override
    public String toString() {
        return files.describe(subscription.index, name) + " of " + files;
    }
}
