package io.pigeonhole.call;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.internal.receiving.Waiter;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Answers the calls of a service, with the callers in turn. It belongs to one thread at a time. If it dies, the calls
 * that it had taken fail, and its successor does not run them again.
 */
public final class Responder implements AutoCloseable {
    final CloseGuard guard;
    private final CallDispatcher dispatcher;
    private final Waiter<CallHandler> waiter;
    private @Nullable KeptCalls kept;

    Responder(ReceiverAttachment<ServiceFiles> attachment, long spinNanos) {
        this.dispatcher = new CallDispatcher(attachment);
        this.guard = dispatcher.guard;
        this.waiter = new Waiter<>(guard, new Sleeper<>(dispatcher, attachment.files, spinNanos, null));
        attachment.own(waiter.sleeper);
        dispatcher.attachNew();
    }

    /**
     * Handles the waiting calls, one from each caller. It never waits.
     *
     * @param handler takes each call, on this thread
     * @return how many calls the handler took, with those that it failed or kept
     * @throws MailboxException if this responder lost its lock and has been replaced
     * @throws IllegalStateException if the responder is closed, or is in another poll
     */
    public int poll(CallHandler handler) {
        return poll(handler, Integer.MAX_VALUE);
    }

    /**
     * As {@link #poll(CallHandler)}, with a limit on the total. The next poll starts with the next caller.
     *
     * @param handler takes each call, on this thread
     * @param limit the most calls to handle
     * @return how many calls the handler took, with those that it failed or kept
     * @throws IllegalArgumentException if the limit is negative
     * @throws MailboxException if this responder lost its lock and has been replaced
     * @throws IllegalStateException if the responder is closed, or is in another poll
     */
    public int poll(CallHandler handler, int limit) {
        Waiter.checkPoll(handler, limit);
        guard.enter();
        try {
            return dispatcher.pollOnce(handler, limit);
        } catch (Error e) {
            dispatcher.cutShort = true;
            throw e;
        } finally {
            try {
                guard.exit();
            } catch (StackOverflowError e) {
                guard.busy = false;
            }
        }
    }

    /**
     * Polls, and if there is no call, spins briefly and then sleeps until there is. A sleep lasts whole milliseconds.
     *
     * @param handler takes each call, on this thread
     * @param timeout how long to wait for the first call
     * @return how many calls the handler took: 0 after the timeout or a {@link #wakeup}
     * @throws MailboxException if the thread is interrupted, or the service's files are deleted or replaced
     * @throws IllegalStateException if the responder is closed, before or during the wait
     */
    public int receive(CallHandler handler, Duration timeout) {
        return receive(handler, Integer.MAX_VALUE, timeout);
    }

    /**
     * As {@link #receive(CallHandler, Duration)}, with a limit on the total.
     *
     * @param handler takes each call, on this thread
     * @param limit the most calls to handle, at least 1
     * @param timeout how long to wait for the first call
     * @return how many calls the handler took: 0 after the timeout or a {@link #wakeup}
     * @throws IllegalArgumentException if the limit is below 1
     * @throws MailboxException if the thread is interrupted, or the service's files are deleted or replaced
     * @throws IllegalStateException if the responder is closed, before or during the wait
     */
    public int receive(CallHandler handler, int limit, Duration timeout) {
        dispatcher.receiveLimit = Waiter.checkReceiveLimit(limit);
        try {
            return waiter.receive(handler, timeout);
        } catch (Error e) {
            dispatcher.cutShort = true;
            throw e;
        }
    }

    /**
     * Keeps the call that is in the handler, to be answered later by {@link #claimReply} or {@link #fail}. It closes
     * the handler's reply, and the request still ends with the handler. If the caller gives up or closes, a poll drops
     * the call.
     *
     * <pre>{@code
     * responder.poll((request, reply) -> exchange.submit(request.getLong(0), responder.keep()));
     * ...
     * try (Claim reply = responder.claimReply(fill.ticket())) {
     *     if (reply != null) {
     *         reply.putLong(0, fill.price()).commit(8);
     *     }
     * }
     * }</pre>
     *
     * @return the call's ticket, a number that no other call of this responder has
     * @throws IllegalStateException outside a handler, or after the reply's commit
     */
    public long keep() {
        return dispatcher.keep();
    }

    /**
     * Gives room for the reply to a kept call, between polls or inside any handler. The commit sends it, and returns 0
     * if the caller has given up meanwhile. Closing the claim without a commit leaves the call kept.
     *
     * @param ticket what {@link #keep} returned
     * @return room for the service's largest message; or null if the call has been answered, or its caller gave it up
     * @throws IllegalStateException if the responder is closed, or the last such claim is still open
     * @throws MailboxException if this responder lost its lock and has been replaced
     */
    public @Nullable Claim claimReply(long ticket) {
        return kept().claim(ticket);
    }

    /**
     * Fails a kept call, as if its handler had thrown.
     *
     * @param ticket what {@link #keep} returned
     * @param text what the caller's exception will say, of which the first 4,088 bytes in UTF-8 arrive
     * @return false if the call has been answered, or its caller gave it up
     * @throws IllegalStateException if the responder is closed
     * @throws MailboxException if this responder lost its lock and has been replaced
     */
    public boolean fail(long ticket, String text) {
        return kept().fail(ticket, Objects.requireNonNull(text, "text"));
    }

    /** Makes the {@link #receive} that is waiting, or else the next that would, return. Any thread may call it. */
    public void wakeup() {
        waiter.sleeper.wakeup();
    }

    /**
     * Lets a call end the selector's next {@code select}. Call it before each {@code select}, and poll after each.
     * Ignore the selected keys whose attachment is this responder.
     *
     * @param selector the selector on which this thread is about to wait
     * @return the longest that the {@code select} may last, from 1 to 100 milliseconds
     * @throws IllegalStateException if the responder is closed, or is in a poll
     * @throws MailboxException if the service's files are deleted or replaced
     */
    public long prepareSelect(Selector selector) {
        return waiter.prepareSelect(selector, this);
    }

    /** {@return whether this, or its service, has been closed} Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Makes way for another responder, from any thread. A waiting {@link #receive} throws. A handler that is running
     * finishes first, and its reply is sent. To the callers of kept calls, a close is a death.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return dispatcher.toString();
    }

    private KeptCalls kept() {
        if (kept == null) {
            kept = new KeptCalls(dispatcher);
        }
        return kept;
    }
}
