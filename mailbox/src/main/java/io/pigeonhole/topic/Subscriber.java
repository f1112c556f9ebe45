package io.pigeonhole.topic;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.receiving.Waiter;
import io.pigeonhole.internal.topic.SubscriberAttachment;
import io.pigeonhole.internal.topic.TopicDispatcher;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.nio.channels.Selector;
import java.time.Duration;

/**
 * Takes the messages of a topic, as its {@link Delivery} says. Each is whole, and its {@link Message#position} is its
 * number. Its slot is 0, and its sender has no name. A subscriber belongs to one thread at a time.
 *
 * <p>A message whose handler throws or defers it stays for the next poll, unless the publisher may overwrite it and does.
 */
public final class Subscriber implements AutoCloseable {
    final CloseGuard guard;
    private final SubscriberAttachment attachment;
    private final TopicDispatcher dispatcher;
    private final Waiter<MessageHandler> waiter;

    Subscriber(SubscriberAttachment attachment, SubscriberOptions options) {
        this.attachment = attachment;
        this.guard = new CloseGuard(attachment, Waiter.WHEN_BUSY);
        this.dispatcher = new TopicDispatcher(attachment, guard);
        this.waiter = new Waiter<>(
                guard, new Sleeper<>(dispatcher, attachment.files, options.spinNanos, options.idleStrategy));
        attachment.own(waiter.sleeper);
    }

    /**
     * Handles the waiting messages, up to 256. It never waits.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @return how many messages were handled
     * @throws MailboxException if the topic is damaged, or this subscriber lost its lock and has been replaced
     * @throws IllegalStateException if the subscriber is closed, or is in another call
     */
    public int poll(MessageHandler handler) {
        return poll(handler, MessageView.MAX_PER_POLL);
    }

    /**
     * As {@link #poll(MessageHandler)}, with another limit.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param limit the most messages to handle
     * @return how many messages were handled
     * @throws IllegalArgumentException if the limit is negative
     * @throws MailboxException if the topic is damaged, or this subscriber lost its lock and has been replaced
     * @throws IllegalStateException if the subscriber is closed, or is in another call
     */
    public int poll(MessageHandler handler, int limit) {
        Waiter.checkPoll(handler, limit);
        guard.enter();
        try {
            return dispatcher.poll(handler, limit);
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    /**
     * Polls, and if there is nothing, spins briefly and then sleeps until there is. A sleep lasts whole milliseconds.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param timeout how long to wait for the first message
     * @return how many messages were handled: 0 after the timeout, a {@link #wakeup} or a {@link Message#defer}
     * @throws MailboxException if the thread is interrupted, or the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if the subscriber is closed, before or during the wait
     */
    public int receive(MessageHandler handler, Duration timeout) {
        return receive(handler, MessageView.MAX_PER_POLL, timeout);
    }

    /**
     * As {@link #receive(MessageHandler, Duration)}, with a limit in place of 256.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param limit the most messages to handle, at least 1
     * @param timeout how long to wait for the first message
     * @return how many messages were handled: 0 after the timeout, a {@link #wakeup} or a {@link Message#defer}
     * @throws IllegalArgumentException if the limit is below 1
     * @throws MailboxException if the thread is interrupted, or the topic's files are damaged, deleted or replaced
     * @throws IllegalStateException if the subscriber is closed, before or during the wait
     */
    public int receive(MessageHandler handler, int limit, Duration timeout) {
        dispatcher.receiveLimit = Waiter.checkReceiveLimit(limit);
        return waiter.receive(handler, timeout);
    }

    /**
     * Counts the messages that this subscriber will never see: overwritten ones if it is lossy, replaced ones if it is
     * latest, and none if it is lossless. A handler may ask. Once the subscriber has caught up, each message published
     * since its start has been either handled or counted here.
     *
     * @return the total since this subscriber was made, as its polls have found so far
     */
    public long missed() {
        return attachment.missed();
    }

    /** Makes the {@link #receive} that is waiting, or else the next that would, return. Any thread may call it. */
    public void wakeup() {
        waiter.sleeper.wakeup();
    }

    /**
     * Lets a message end the selector's next {@code select}, so that one thread can serve sockets, mailboxes and topics.
     * Call it before each {@code select}, and poll after each. Ignore the selected keys whose attachment is this
     * subscriber.
     *
     * @param selector the selector on which this thread is about to wait
     * @return the longest that the {@code select} may last, from 1 to 100 milliseconds
     * @throws IllegalStateException if the subscriber is closed, or is in another call
     * @throws MailboxException if the topic's files are deleted or replaced
     */
    public long prepareSelect(Selector selector) {
        return waiter.prepareSelect(selector, this);
    }

    /**
     * Drops the message whose handler threw last, as if the handler had returned: the way past one that always fails.
     *
     * @return false if there is none, it has been handled or overwritten since, or this subscriber is closed
     * @throws MailboxException if the topic is damaged, or this subscriber lost its lock and has been replaced
     * @throws IllegalStateException if the subscriber is in another call
     */
    public boolean skipFailed() {
        if (guard.isClosed()) {
            return false;
        }
        guard.enter();
        try {
            return dispatcher.skipFailed();
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    /**
     * Tells a quiet topic from one that has lost its publisher. This makes a system call. Any thread may ask.
     *
     * @return whether a publisher is alive now, even a stopped one
     * @throws IllegalStateException if the subscriber is closed
     * @throws MailboxException if the topic's files are deleted or replaced
     */
    public boolean hasPublisher() {
        guard.checkOpen();
        return attachment.files.hasPublisher();
    }

    /** {@return this subscriber's name, which is empty for an unnamed one} */
    public String name() {
        return attachment.name;
    }

    /** {@return whether this, or its topic, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Gives up the seat, from any thread. A named cursor stays. A waiting {@link #receive} throws. A handler that is
     * running finishes first, and the seat is held until it does.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return attachment.toString();
    }
}
