package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.internal.receiving.Waiter;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.nio.channels.Selector;
import java.time.Duration;

/**
 * Takes the messages of a mailbox, each sender's in order, with the senders in turn. It belongs to one thread at a
 * time. If it dies its successor loses nothing, and sees again at most the message that was in hand.
 */
public final class Receiver implements AutoCloseable {
    final CloseGuard guard;
    private final Dispatcher dispatcher;
    private final Waiter<MessageHandler> waiter;

    Receiver(ReceiverAttachment<MailboxFiles> attachment, ReceiverOptions options) {
        this.guard = new CloseGuard(attachment, Waiter.WHEN_BUSY);
        this.dispatcher = new Dispatcher(attachment, guard, options);
        this.waiter = new Waiter<>(
                guard, new Sleeper<>(dispatcher, attachment.files, options.spinNanos, options.idleStrategy));
        attachment.own(waiter.sleeper);
    }

    /**
     * Handles the waiting messages, up to each sender's {@linkplain ReceiverOptions#withSenderShare share}, which is
     * 256 by default. It never waits.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @return how many messages were handled
     * @throws MailboxException if this receiver lost its lock and has been replaced
     * @throws IllegalStateException if the receiver is closed, or is in another call
     */
    public int poll(MessageHandler handler) {
        return poll(handler, Integer.MAX_VALUE);
    }

    /**
     * As {@link #poll(MessageHandler)}, with a limit on the total. The next poll starts with the next sender.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param limit the most messages to handle
     * @return how many messages were handled
     * @throws IllegalArgumentException if the limit is negative
     * @throws MailboxException if this receiver lost its lock and has been replaced
     * @throws IllegalStateException if the receiver is closed, or is in another call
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
     * @throws MailboxException if the thread is interrupted, or the mailbox's files are deleted or replaced
     * @throws IllegalStateException if the receiver is closed, before or during the wait
     */
    public int receive(MessageHandler handler, Duration timeout) {
        return receive(handler, Integer.MAX_VALUE, timeout);
    }

    /**
     * As {@link #receive(MessageHandler, Duration)}, with a limit on the total.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param limit the most messages to handle, at least 1
     * @param timeout how long to wait for the first message
     * @return how many messages were handled: 0 after the timeout, a {@link #wakeup} or a {@link Message#defer}
     * @throws IllegalArgumentException if the limit is below 1
     * @throws MailboxException if the thread is interrupted, or the mailbox's files are deleted or replaced
     * @throws IllegalStateException if the receiver is closed, before or during the wait
     */
    public int receive(MessageHandler handler, int limit, Duration timeout) {
        dispatcher.receiveLimit = Waiter.checkReceiveLimit(limit);
        return waiter.receive(handler, timeout);
    }

    /** Makes the {@link #receive} that is waiting, or else the next that would, return. Any thread may call it. */
    public void wakeup() {
        waiter.sleeper.wakeup();
    }

    /**
     * Lets a message end the selector's next {@code select}, so that one thread can serve sockets and mailboxes. Call it
     * before each {@code select}, and poll after each. Ignore the selected keys whose attachment is this receiver.
     *
     * <pre>{@code
     * selector.select(onKey, Math.min(orders.prepareSelect(selector), quotes.prepareSelect(selector)));
     * orders.poll(onOrder);
     * quotes.poll(onQuote);
     * }</pre>
     *
     * @param selector the selector on which this thread is about to wait
     * @return the longest that the {@code select} may last, from 1 to 100 milliseconds
     * @throws IllegalStateException if the receiver is closed, or is in another call
     * @throws MailboxException if the mailbox's files are deleted or replaced
     */
    public long prepareSelect(Selector selector) {
        return waiter.prepareSelect(selector, this);
    }

    /**
     * Counts as handled every message whose handler has returned. A handler may call it too. Only a receiver
     * {@linkplain ReceiverOptions#withManualCommit with manual commit} needs to.
     *
     * @throws MailboxException if this receiver lost its lock and has been replaced
     * @throws IllegalStateException if the receiver is closed, or another thread is using it
     */
    public void commit() {
        if (guard.isInside()) {
            dispatcher.commit();
            return;
        }
        guard.enter();
        try {
            dispatcher.commit();
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    /**
     * Drops the message whose handler threw last, as if the handler had returned: the way past one that always fails.
     * With manual commit it takes a {@link #commit} like any other.
     *
     * @return false if there is none, it has been handled since, or this receiver is closed, as an agent's error
     *     handler may well find it
     * @throws MailboxException if this receiver lost its lock and has been replaced
     * @throws IllegalStateException if the receiver is in another call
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

    /** {@return whether this, or its mailbox, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Makes way for another receiver, from any thread, without committing. A waiting {@link #receive} throws. A handler
     * that is running finishes first, and the mailbox is held until it does.
     */
    @Override
    public void close() {
        guard.close();
    }

    /** Runs the backstop now, so that the next poll finds every message whose send has returned. */
    void lookAtAll() {
        guard.enter();
        try {
            dispatcher.lookAtQuiet();
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    @Override
    public String toString() {
        return dispatcher.attachment.toString();
    }
}
