package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotWriter;
import java.time.Duration;

/** What a {@link Sender} can be asked about its slot and its receiver. Nothing here writes to the slot. */
abstract class SenderQueries {
    private static final String WHEN_BUSY =
            " has an open claim or batch, or is in use by another thread; commit or close the claim or batch first";

    final CloseGuard guard;
    final SenderAttachment attachment;
    final SlotWriter writer;
    final SlotState state;
    final long epoch;
    final int maxMessageBytes;
    final Backoff wait = new Backoff();

    SenderQueries(SenderAttachment attachment) {
        this.guard = new CloseGuard(attachment, WHEN_BUSY);
        this.attachment = attachment;
        this.state = attachment.state;
        this.writer = new SlotWriter(attachment.ring, state, attachment.start);
        this.epoch = attachment.epoch;
        this.maxMessageBytes = attachment.ring.maxMessageBytes();
    }

    /**
     * Asks whether a receiver has handled a message, and so all before it. It never waits.
     *
     * @param position what a send returned
     * @return true once the handler has returned or, with manual commit, the receiver has committed
     * @throws IllegalArgumentException if the position is {@link Sender#FULL}, or beyond the last message sent
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public boolean isHandled(long position) {
        guard.checkOpen();
        if (position <= 0 || position > writer.position()) {
            throw new IllegalArgumentException(position + " is not the position of a message from " + attachment);
        }
        if (state.handledAcquire() >= position) { // [handled] acquire
            return true;
        }
        checkHeld();
        return false;
    }

    /**
     * Waits until {@link #isHandled} is true.
     *
     * @param position what a send returned
     * @param timeout how long to wait
     * @throws IllegalArgumentException if the position is {@link Sender#FULL}, or beyond the last message sent
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxTimeoutException saying whether the receiver is absent or only slow; the message stays
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public void awaitHandled(long position, Duration timeout) {
        awaitHandled(position, wait.begin(timeout));
    }

    /**
     * Probes the receiver's lock, by a system call.
     *
     * @return whether a receiver is alive now, even a stopped one
     * @throws IllegalStateException if this sender is closed
     */
    public boolean hasReceiver() {
        guard.checkOpen();
        return attachment.files.hasReceiver();
    }

    /**
     * Measures the free room in the slot, so that a sender can slow down before it is refused. It never waits. A message
     * takes its length plus 8 bytes, rounded up to a multiple of 64, and is sure to fit if twice that is free. The
     * receiver returns room in chunks of up to 16 KiB.
     *
     * @return the free bytes, from 0 to the slot's size less 64; an open claim or batch has not taken its room yet
     * @throws IllegalStateException if this sender is closed
     * @throws MailboxException if the slot is out of service, or this sender has been replaced
     */
    public int room() {
        guard.checkOpen();
        checkHeld();
        long freed = state.freedAcquire();
        Ring ring = attachment.ring;
        return ring.isWithinLap(writer.position(), freed) ? (int) (ring.limit(freed) - writer.position()) : 0;
    }

    /** {@return the largest payload, which is a quarter of the slot} */
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** {@return the number of this sender's slot} */
    public int slot() {
        return attachment.slot;
    }

    /** {@return this sender's name, which is empty for an unnamed one} */
    public String name() {
        return attachment.name;
    }

    final void awaitHandled(long position, Backoff pace) {
        while (!isHandled(position)) {
            attachment.awaitHandled(position, pace);
        }
    }

    final void checkHeld() {
        if (!state.isHeldBy(epoch)) {
            guard.checkOpen();
            throw attachment.lost();
        }
    }
}
