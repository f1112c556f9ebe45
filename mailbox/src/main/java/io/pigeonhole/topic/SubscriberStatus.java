package io.pigeonhole.topic;

import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;

/** A live subscriber or a named cursor, as a {@link TopicStatus} found it. Immutable. */
public final class SubscriberStatus {
    private final int seat;
    private final String name;
    private final Delivery delivery;
    private final boolean alive;
    private final long pid;
    private final long lag;
    private final long missed;

    SubscriberStatus(int seat, SubscriberState words, int kind, boolean alive, long published) {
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
}
