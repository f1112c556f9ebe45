package io.pigeonhole.topic;

import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;
import java.io.IOException;

/** A live subscriber or a named cursor, as a {@link TopicStatus} found it. Immutable. */
public final class SubscriberStatus {
    private final int seat;
    private final String name;
    private final Delivery delivery;
    private final boolean alive;
    private final long pid;
    private final long lag;
    private final long missed;
    private final long handledMessages;
    private final int standbys;

    SubscriberStatus(int seat, SubscriberState words, int kind, boolean alive, long published, Inspection<?> inspection)
            throws IOException {
        this.seat = seat;
        this.name = words.name();
        this.delivery = switch (kind) {
            case SubscriberTable.LOSSY -> Delivery.LOSSY;
            case SubscriberTable.LATEST -> Delivery.LATEST;
            default -> Delivery.LOSSLESS;
        };
        this.alive = alive;
        this.pid = words.pid();
        this.lag = Math.max(0, published - words.handledAcquire());
        this.missed = words.missed();
        this.handledMessages = words.messages();
        this.standbys = inspection.nameStandbys(name);
    }

    /** {@return the number of its seat} */
    public int seat() {
        return seat;
    }

    /** {@return its name, which is empty for an unnamed one} */
    public String name() {
        return name;
    }

    /** {@return what happens when it is slow} */
    public Delivery delivery() {
        return delivery;
    }

    /** {@return whether a process has it, even a stopped one} If not, it is a named cursor that waits for one. */
    public boolean isAlive() {
        return alive;
    }

    /** {@return its last process's id in that process's own namespace, as a hint for people} */
    public long pid() {
        return pid;
    }

    /** {@return how many messages it has neither handled nor counted as missed} */
    public long lag() {
        return lag;
    }

    /** {@return its {@link Subscriber#missed}} */
    public long missed() {
        return missed;
    }

    /**
     * {@return how many messages it has handled or skipped, since it subscribed or since its named cursor was made} It
     * counts once a poll, so the count may lag by a poll, and a process that is killed leaves its last poll uncounted.
     */
    public long handledMessages() {
        return handledMessages;
    }

    /** {@return how many are waiting for its name, up to 16} */
    public int standbys() {
        return standbys;
    }
}
