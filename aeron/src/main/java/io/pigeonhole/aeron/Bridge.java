package io.pigeonhole.aeron;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.agrona.BufferViews;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Topic;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.agrona.CloseHelper;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/**
 * One end of a bridge, which carries the messages of a mailbox or a topic one way, to another host. Either end may start
 * first, die and come back.
 *
 * <pre>{@code
 * try (Mailbox orders = Mailbox.open("orders");    // on the senders' host
 *         Bridge bridge = Bridge.from(orders, BridgeOptions.of("10.0.0.1:7400", "10.0.0.2:7400"))) {
 *     bridge.run();
 * }
 * try (Mailbox orders = Mailbox.open("orders");    // on the receiver's host
 *         Bridge bridge = Bridge.into(orders, BridgeOptions.of("10.0.0.2:7400", "10.0.0.1:7400"))) {
 *     bridge.run();
 * }
 * }</pre>
 *
 * Nothing is encrypted or authenticated. Aeron needs {@code --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}.
 */
public final class Bridge implements Runnable, AutoCloseable {
    private static final long MAX_NAP_NANOS = 1_000_000;

    /** Keeps a close from unmapping Aeron's memory under a poll. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final AutoCloseable local;
    private final Home home;
    private final End end;
    private long invalidPackets;
    private volatile boolean closed;

    private Bridge(AutoCloseable local, Path path, BridgeOptions options, BiFunction<Link, Home, End> makeEnd) {
        Home held = null;
        try {
            BufferViews unused = new BufferViews(); // names the flag, if it is missing
            held = new Home(path, options);
            Link link = new Link(options, held.driverDirectory(), local instanceof Origin);
            this.end = makeEnd.apply(link, held);
        } catch (RuntimeException e) {
            CloseHelper.quietCloseAll(held, local);
            throw e;
        }
        this.local = local;
        this.home = held;
    }

    /**
     * Becomes a mailbox's receiver, and the end that sends. A message counts as handled once it is in the far mailbox.
     *
     * @param mailbox the mailbox whose messages are to be carried
     * @param options the addresses
     * @return the end, which the caller runs and closes
     * @throws MailboxBusyException if the mailbox has a receiver
     * @throws MailboxException if Aeron cannot start or cannot bind the address, or the JVM flag is missing
     */
    public static Bridge from(Mailbox mailbox, BridgeOptions options) {
        return sending(new MailboxOrigin(mailbox), mailbox.path(), options);
    }

    /**
     * Subscribes to a topic, from the oldest message in its ring, and becomes the end that sends.
     *
     * @param topic the topic whose messages are to be carried
     * @param delivery what happens when the far side is slower than the publisher. A lossless end has a named cursor,
     *     which holds the publisher while the end is down too
     * @param options the addresses, and the subscriber's name
     * @return the end, which the caller runs and closes
     * @throws MailboxBusyException if a live subscriber has the name, or the topic has no room for one more
     * @throws MailboxException if Aeron cannot start or cannot bind the address, or the JVM flag is missing
     */
    public static Bridge from(Topic topic, Delivery delivery, BridgeOptions options) {
        return sending(new TopicOrigin(topic, delivery, options.name), topic.path(), options);
    }

    /**
     * Becomes the end that receives, and sends each message to a mailbox under its first sender's name.
     *
     * @param mailbox where the messages go
     * @param options the addresses
     * @return the end, which the caller runs and closes
     * @throws MailboxBusyException if a live end of this mailbox listens on the address
     * @throws MailboxException if Aeron cannot start or cannot bind the address, or the JVM flag is missing
     */
    public static Bridge into(Mailbox mailbox, BridgeOptions options) {
        return receiving(new MailboxDestination(mailbox), mailbox.path(), options);
    }

    /**
     * Becomes the end that receives, and a topic's publisher.
     *
     * @param topic where the messages go; it numbers them anew
     * @param options the addresses
     * @return the end, which the caller runs and closes
     * @throws MailboxBusyException if the topic has a publisher
     * @throws MailboxException if Aeron cannot start or cannot bind the address, or the JVM flag is missing
     */
    public static Bridge into(Topic topic, BridgeOptions options) {
        return receiving(new TopicDestination(topic), topic.path(), options);
    }

    /**
     * Polls until the bridge is closed or this thread is interrupted. When idle it naps, for up to a millisecond.
     *
     * @throws MailboxException as {@link #poll} does
     */
    @Override
    public void run() {
        IdleStrategy idle = new BackoffIdleStrategy(10, 100, 10_000, MAX_NAP_NANOS);
        while (!closed && !Thread.currentThread().isInterrupted()) {
            idle.idle(poll());
        }
    }

    /**
     * Does what can be done without waiting, for a caller with a loop of its own. Nothing moves between two calls, as
     * they run the embedded media driver too.
     *
     * @return 0 if there was nothing to do, or the bridge is closed
     * @throws MailboxException naming a message that the far side cannot hold, which stays where it is; or if Aeron
     *     fails
     * @throws IllegalStateException if the mailbox or topic has been closed
     */
    public int poll() {
        lock.lock();
        try {
            return closed ? 0 : end.poll();
        } finally {
            lock.unlock();
        }
    }

    /** {@return whether the other end has answered in the last two seconds} */
    public boolean isConnected() {
        return read(() -> !closed && end.isConnected() ? 1 : 0) == 1;
    }

    /** {@return how many messages this end knows to have reached the far mailbox or topic since it started} */
    public long carried() {
        return read(end::carried);
    }

    /**
     * {@return how many datagrams this end has refused: foreign, damaged, or of a session that it does not know} A
     * restart or a partition causes some, and what they held is sent again.
     */
    public long refused() {
        return read(() -> end.refused() + (closed ? invalidPackets : end.link.invalidPackets()));
    }

    /** {@return how many of a topic's messages were overwritten before this end, if it is lossy, came to them} */
    public long missed() {
        return read(end::missed);
    }

    /**
     * {@return why the receiving end cannot deliver, such as a sender's name that is taken, or else an empty string} It
     * keeps trying. A slot or a ring that is full is no obstacle.
     */
    public String obstacle() {
        lock.lock();
        try {
            return end.obstacle();
        } finally {
            lock.unlock();
        }
    }

    /** Stops this end, from any thread. Its successor sends again whatever was on the way. */
    @Override
    public void close() {
        lock.lock();
        try {
            if (!closed) {
                invalidPackets = end.link.invalidPackets();
                closed = true;
                CloseHelper.closeAll(end.link, home, local);
            }
        } finally {
            lock.unlock();
        }
    }

    private long read(LongSupplier count) {
        lock.lock();
        try {
            return count.getAsLong();
        } finally {
            lock.unlock();
        }
    }

    private static Bridge sending(Origin origin, Path path, BridgeOptions options) {
        return new Bridge(origin, path, options, (link, home) -> new SendingEnd(link, origin));
    }

    private static Bridge receiving(Destination destination, Path path, BridgeOptions options) {
        return new Bridge(destination, path, options, (link, home) -> new ReceivingEnd(link, destination, home));
    }
}
