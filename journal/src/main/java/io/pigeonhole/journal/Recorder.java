package io.pigeonhole.journal;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A receiver or a subscriber that appends each message to a journal before its handler sees it. A message counts as
 * handled only once the journal holds it, and it is recorded once, however often it is delivered or the recorder dies.
 *
 * <pre>{@code
 * try (Mailbox orders = Mailbox.open("orders");
 *         Recorder recorder = Recorder.open(Path.of("orders.journal"), orders, RecorderOptions.defaults())) {
 *     while (true) {
 *         recorder.receive(onOrder, Duration.ofMinutes(1));
 *     }
 * }
 * }</pre>
 *
 * A journal has one recorder at a time. To record and do nothing else, give {@code message -> {}} as the handler.
 */
public final class Recorder implements AutoCloseable {
    private static final Duration SYNC_INTERVAL = Duration.ofSeconds(1);

    /** A recorder that closes lets go of its mailbox first, and of its journal only after a sync. */
    private static final int HANDOVER_MILLIS = 30_000;

    private final @Nullable Receiver receiver;
    private final @Nullable Subscriber subscriber;
    private final Appender appender;
    private final Sync sync;
    private final MessageHandler recording = this::record;
    private MessageHandler handler = message -> {};
    private long synced;
    private long syncedAt = System.nanoTime();
    private boolean closed;

    private Recorder(
            @Nullable Receiver receiver,
            @Nullable Subscriber subscriber,
            Path journal,
            long source,
            RecorderOptions options) {
        this.receiver = receiver;
        this.subscriber = subscriber;
        this.sync = options.sync;
        try {
            this.appender = takeOver(journal.toAbsolutePath(), source, options.standby == null ? 0 : HANDOVER_MILLIS);
        } catch (RuntimeException e) {
            leave();
            throw e;
        }
    }

    /**
     * Becomes a mailbox's receiver, and the recorder of a journal.
     *
     * @param journal a directory of the journal's own, which is created if it is missing
     * @param mailbox the mailbox to record
     * @param options when to sync, and whether to stand by
     * @return the recorder, which the caller closes
     * @throws MailboxBusyException if the mailbox has a receiver, or the journal has a recorder
     * @throws MailboxTimeoutException if it stood by in vain
     * @throws MailboxException if the journal cannot be opened, or a JVM flag is missing, which it then gives
     */
    public static Recorder open(Path journal, Mailbox mailbox, RecorderOptions options) {
        Objects.requireNonNull(journal, "journal");
        Queues.checkFlags();
        ReceiverOptions how = ReceiverOptions.defaults();
        how = options.sync == Sync.EVERY_POLL ? how.withManualCommit() : how;
        Receiver receiver = options.standby == null ? mailbox.receiver(how) : mailbox.receiver(how, options.standby);
        return new Recorder(receiver, null, journal, mailbox.id(), options);
    }

    /**
     * Subscribes to a topic, and becomes the recorder of a journal. It starts with the oldest message in the ring that
     * the journal lacks.
     *
     * @param journal a directory of the journal's own, which is created if it is missing
     * @param topic the topic to record
     * @param delivery {@code LOSSY}, or {@code LOSSLESS}, whose cursor holds the publisher between two recorders too
     * @param options when to sync, the subscriber's name, and whether to stand by
     * @return the recorder, which the caller closes
     * @throws IllegalArgumentException if the delivery is {@code LATEST}, or the name is not valid
     * @throws MailboxBusyException if a live subscriber has the name, or the journal has a recorder
     * @throws MailboxTimeoutException if it stood by in vain
     * @throws MailboxException if the journal cannot be opened, or a JVM flag is missing, which it then gives
     */
    public static Recorder open(Path journal, Topic topic, Delivery delivery, RecorderOptions options) {
        Objects.requireNonNull(journal, "journal");
        if (delivery == Delivery.LATEST) {
            throw new IllegalArgumentException(
                    "a journal is in order, and a latest subscriber's messages are not; record lossless or lossy");
        }
        Queues.checkFlags();
        SubscriberOptions how = SubscriberOptions.defaults()
                .withDelivery(delivery)
                .withStart(Start.OLDEST)
                .withName(options.name);
        Subscriber subscriber =
                options.standby == null ? topic.subscriber(how) : topic.subscriber(how, options.standby);
        return new Recorder(null, subscriber, journal, topic.id(), options);
    }

    /**
     * Records and handles the waiting messages, as {@link Receiver#poll} does. It waits only for the disk.
     *
     * @param handler takes each message once it is recorded; one that it defers or fails on stays, as ever
     * @return how many messages were handled
     * @throws MailboxException if the disk is full or the message is above 15 MiB. The message stays, for a later call
     * @throws IllegalStateException if the recorder is closed, or is in another call
     */
    public synchronized int poll(MessageHandler handler) {
        this.handler = Objects.requireNonNull(handler, "handler");
        appender.clock.beginPoll();
        return settle(receiver != null ? receiver.poll(recording) : subscriber().poll(recording));
    }

    /**
     * As {@link #poll}, but sleeps until there is a message, as {@link Receiver#receive} does.
     *
     * @param handler takes each message once it is recorded; one that it defers or fails on stays, as ever
     * @param timeout how long to wait for the first message
     * @return how many messages were handled: 0 after the timeout or a {@link Message#defer}
     * @throws MailboxException as {@link #poll} does, or if the thread is interrupted
     * @throws IllegalStateException if the recorder is closed, before or during the wait
     */
    public synchronized int receive(MessageHandler handler, Duration timeout) {
        this.handler = Objects.requireNonNull(handler, "handler");
        if (sync == Sync.EVERY_SECOND && synced != appender.appended() && timeout.compareTo(SYNC_INTERVAL) > 0) {
            long start = System.nanoTime();
            int handled = await(SYNC_INTERVAL); // a stream's last messages are not to wait for the next one
            boolean timedOut = handled == 0 && System.nanoTime() - start >= SYNC_INTERVAL.toNanos();
            return timedOut ? await(timeout.minus(SYNC_INTERVAL)) : handled;
        }
        return await(timeout);
    }

    /**
     * Goes past the message on which the handler threw last, as {@link Receiver#skipFailed} does. It stays in the
     * journal, if it got there.
     *
     * @return false if there is no such message
     */
    public synchronized boolean skipFailed() {
        return receiver != null ? receiver.skipFailed() : subscriber().skipFailed();
    }

    /** {@return how many messages this recorder has appended, which leaves out those that the journal held already} */
    public long recorded() {
        return appender.appended();
    }

    /** {@return how many messages of a topic were overwritten before this recorder, if it is lossy, came to them} */
    public long missed() {
        return subscriber == null ? 0 : subscriber.missed();
    }

    /**
     * Makes way for another recorder, from any thread, and syncs the journal. A waiting {@link #receive} throws, and a
     * handler that is running finishes first.
     *
     * @throws MailboxException if the journal cannot be synced
     */
    @Override
    public void close() {
        leave();
        synchronized (this) {
            if (!closed) {
                closed = true;
                appender.close();
            }
        }
    }

    private void record(Message message) {
        appender.append(message);
        handler.onMessage(message);
    }

    private int await(Duration timeout) {
        settle(0); // what a call that threw has left
        appender.clock.beginPoll();
        return settle(
                receiver != null
                        ? receiver.receive(recording, timeout)
                        : subscriber().receive(recording, timeout));
    }

    /** Syncs if that is due, and then commits. */
    private int settle(int handled) {
        if (sync == Sync.ON_CLOSE || closed) {
            return handled;
        }
        if (synced != appender.appended()
                && (sync == Sync.EVERY_POLL || System.nanoTime() - syncedAt >= SYNC_INTERVAL.toNanos())) {
            appender.sync();
            synced = appender.appended();
            syncedAt = System.nanoTime();
        }
        if (sync == Sync.EVERY_POLL && receiver != null && !receiver.isClosed()) {
            receiver.commit();
        }
        return handled;
    }

    private Subscriber subscriber() {
        return Objects.requireNonNull(subscriber);
    }

    private void leave() {
        if (receiver != null) {
            receiver.close();
        } else {
            subscriber().close();
        }
    }

    private static Appender takeOver(Path journal, long source, int patienceMillis) {
        for (int waited = 0; ; waited++) {
            try {
                return Appender.open(journal, source);
            } catch (MailboxBusyException e) {
                if (waited >= patienceMillis) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        }
    }
}
