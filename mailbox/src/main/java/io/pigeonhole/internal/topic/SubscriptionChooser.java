package io.pigeonhole.internal.topic;

import static io.pigeonhole.internal.topic.TopicDirectory.roleOf;
import static io.pigeonhole.layout.SubscriberTable.FREE;
import static io.pigeonhole.layout.SubscriberTable.NAMED_CURSOR;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.SubscriberTable;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.protocol.topic.Subscription;
import io.pigeonhole.protocol.topic.TopicReader;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds one subscriber its seat. Only the holder of a name's lock creates, resumes or removes that name's cursor. */
public final class SubscriptionChooser implements AutoCloseable {
    private static final int NONE = -1;

    private final TopicFiles files;
    private final SubscriberTable seats;
    private final String name;
    private LockFile.@Nullable Lock nameLock;
    private @Nullable OwnerLock owner;

    /** The name is empty for an unnamed subscriber. */
    public SubscriptionChooser(TopicFiles files, String name) {
        this.files = files;
        this.seats = files.memory.seats;
        this.name = name;
    }

    /** Takes a seat for a kind of the {@link SubscriberTable}, or returns null if a live subscriber has the name. */
    public @Nullable SubscriberAttachment tryTake(int kind, boolean fromOldest) {
        try {
            if (!tryLockName()) {
                return null;
            }
            int cursor = findCursor();
            if (cursor != NONE && kind != NAMED_CURSOR) {
                throw new MailboxException("the name '" + name + "' belongs to a lossless subscriber's cursor in "
                        + files + "; subscribe losslessly, use another name, or remove that cursor");
            }
            Subscription subscription =
                    new Subscription(files.memory, cursor == NONE ? lockAnySeat() : lockCursor(cursor));
            files.beginEpoch(owner(), roleOf(subscription.index), subscription.epoch);
            TopicReader reader = cursor == NONE
                    ? subscription.join(kind, fromOldest, name, Host.pid())
                    : subscription.resume(Host.pid());
            VarHandle.fullFence(); // either an eviction finds this tenancy, or this finds the abandonment
            files.checkNotAbandoned();
            SubscriberAttachment attachment =
                    new SubscriberAttachment(files, name, subscription, reader, owner(), nameLock);
            owner = null;
            nameLock = null;
            return attachment;
        } catch (IOException e) {
            throw files.directory.failure("subscribe to", e);
        }
    }

    /** Returns false if the name has no cursor. */
    public boolean removeCursor() {
        try {
            if (!tryLockName()) {
                throw nameTaken(files, name, "close it, and then remove its cursor");
            }
            int cursor = findCursor();
            return cursor != NONE && seats.vacate(cursor, seats.tenancyAcquire(cursor));
        } catch (IOException e) {
            throw files.directory.failure("remove a cursor of", e);
        }
    }

    public static MailboxBusyException nameTaken(TopicFiles files, String name, String remedy) {
        return new MailboxBusyException(
                Reason.SUBSCRIBER_NAME_TAKEN, files + " has a live subscriber named '" + name + "'", remedy);
    }

    /** Gives up the locks that no subscriber has taken over. */
    @Override
    public void close() {
        try (LockFile.Lock unused = nameLock) {
            if (owner != null) {
                owner.close();
            }
        }
    }

    private OwnerLock owner() {
        return Objects.requireNonNull(owner);
    }

    private boolean tryLockName() throws IOException {
        files.checkInPlace();
        nameLock = name.isEmpty() ? null : files.locks.tryLock(LockBytes.name(name));
        return name.isEmpty() || nameLock != null;
    }

    private int findCursor() {
        for (int seat = 0; seat < seats.seats() && !name.isEmpty(); seat++) {
            long tenancy = seats.tenancyAcquire(seat);
            if (SubscriberTable.kind(tenancy) == NAMED_CURSOR
                    && files.memory.subscriberState(seat).name().equals(name)) {
                VarHandle.loadLoadFence(); // the name was whole if the seat has not changed hands
                if (seats.tenancyAcquire(seat) == tenancy) {
                    return seat;
                }
            }
        }
        return NONE;
    }

    /** Another joiner may hold the lock for a moment, until it sees that the seat is kept. */
    private int lockCursor(int seat) throws IOException {
        Backoff backoff = Backoff.forRace();
        while ((owner = files.tryOwn(roleOf(seat))) == null) {
            if (!backoff.retry()) {
                throw new MailboxBusyException("a process that is stopped while it subscribes holds the seat of '"
                        + name + "' in " + files + "; resume it, or end it");
            }
        }
        return seat;
    }

    /** Takes a free seat, or else a dead subscriber's. */
    private int lockAnySeat() throws IOException {
        for (int pass = 0; pass < 2; pass++) {
            for (int seat = 0; seat < seats.seats(); seat++) {
                if ((pass == 0 ? kindOf(seat) == FREE : kindOf(seat) != NAMED_CURSOR) && tryLock(seat)) {
                    return seat;
                }
            }
        }
        throw noFreeSeat();
    }

    private boolean tryLock(int seat) throws IOException {
        owner = files.tryOwn(roleOf(seat));
        if (owner != null && kindOf(seat) == NAMED_CURSOR) {
            owner.close();
            owner = null;
        }
        return owner != null;
    }

    private int kindOf(int seat) {
        return SubscriberTable.kind(seats.tenancyAcquire(seat));
    }

    private MailboxBusyException noFreeSeat() {
        int cursors = 0;
        for (int seat = 0; seat < seats.seats(); seat++) {
            cursors += kindOf(seat) == NAMED_CURSOR ? 1 : 0;
        }
        return new MailboxBusyException(
                Reason.NO_FREE_SEAT,
                files + " has no free seat: its limit is " + seats.seats() + " subscribers"
                        + (cursors == 0 ? "" : ", and named cursors keep " + cursors + " of the seats"),
                (cursors == 0 ? "close a subscriber" : "close a subscriber, remove a cursor")
                        + ", or create the topic with a larger TopicOptions.withSubscribers, up to "
                        + TopicGeometry.MAX_SUBSCRIBERS);
    }
}
