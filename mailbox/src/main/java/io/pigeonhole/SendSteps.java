package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.mailbox.SlotLimits;
import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.BatchWriter;
import io.pigeonhole.protocol.GlobalFlag;
import io.pigeonhole.protocol.SlotWriter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a send: reserve room, copy, publish, and tell the receiver. {@link Sender} puts them together, and
 * extends this class so that a send pays no load for the division.
 */
abstract class SendSteps extends PayloadWriter {
    static final int NO_ROOM = SlotWriter.FULL;

    private static final String WHEN_BUSY =
            " has an open claim or batch, or is in use by another thread; commit or close the claim or batch first";

    final SenderAttachment attachment;
    final SlotWriter writer;
    final SlotState state;
    private final GlobalFlag flag;
    private final long bit;
    final long epoch;
    final int maxMessageBytes;
    final Batch batch;
    final Backoff wait = new Backoff();

    /** Set while a send waits for room. Its first attempt has counted as a refusal, and the others must not. */
    boolean retrying;

    SendSteps(SenderAttachment attachment) {
        super(new CloseGuard(attachment, WHEN_BUSY), attachment.ring);
        this.attachment = attachment;
        this.state = attachment.state;
        this.writer = new SlotWriter(ring, state, attachment.start);
        this.flag = new GlobalFlag(attachment.files.signals);
        this.bit = Signals.bitOf(attachment.slot);
        this.epoch = attachment.epoch;
        this.maxMessageBytes = ring.maxMessageBytes();
        this.batch = new Batch(this, new BatchWriter(writer, ring));
    }

    /** Returns the payload's offset, and then stays inside the guard until {@link #end}; or {@link #NO_ROOM}. */
    final int tryReserve(int tag, int length) {
        SendChecks.checkTag(tag);
        if (length < 0 || length > maxMessageBytes) {
            throw SlotLimits.badLength(length, maxMessageBytes, attachment);
        }
        guard.enter();
        try {
            int at = state.isHeldBy(epoch) ? writer.claim(length) : NO_ROOM;
            if (at == NO_ROOM) {
                refuse();
            }
            return at;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** Opens the claim, or returns null if there is no room. */
    final @Nullable Claim openClaim(int tag, int maxLength) {
        int at = tryReserve(tag, maxLength);
        try {
            return at == NO_ROOM ? null : claim.open(tag, at, maxLength);
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** Opens the batch, and returns whether there was room. */
    final boolean openBatch(int maxMessages, int maxBytes) {
        int room = SlotLimits.roomForBatch(maxMessages, maxBytes, ring, attachment);
        guard.enter();
        try {
            if (state.isHeldBy(epoch) && batch.open(room, maxMessages, maxBytes)) {
                return true;
            }
            refuse();
            return false;
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** Returns once a payload of this length has room, which nobody else can take. */
    final void awaitRoom(int length, Duration timeout) {
        wait.begin(timeout);
        retrying = true;
        try {
            do {
                attachment.awaitRoom(wait);
            } while (tryReserve(0, length) == NO_ROOM);
        } finally {
            retrying = false;
        }
        try {
            guard.exit();
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    /** Opens the batch once there is room. */
    final void awaitBatch(int maxMessages, int maxBytes, Duration timeout) {
        wait.begin(timeout);
        retrying = true;
        try {
            do {
                attachment.awaitRoom(wait);
            } while (!openBatch(maxMessages, maxBytes));
        } finally {
            retrying = false;
        }
    }

    final void countRefusal() {
        if (!retrying && state.isHeldBy(epoch)) {
            state.countRefusal();
        }
    }

    final void awaitHandled(long position, Backoff pace) {
        while (!isHandled(position)) {
            attachment.awaitHandled(position, pace);
        }
    }

    abstract boolean isHandled(long position);

    /** Leaves the guard with nothing reserved, and throws if the cause is worse than a full slot. */
    private void refuse() {
        countRefusal();
        guard.exit();
        checkHeld();
    }

    final long publish(int tag, int length) {
        return end(writer.publish(tag, length));
    }

    @Override
    long commit(int tag, int length, int claimedLength) {
        guard.adopt();
        return end(writer.commit(tag, length, claimedLength));
    }

    @Override
    void abort(int claimedLength) {
        guard.adopt();
        writer.abort(claimedLength);
        end(0);
    }

    /** Tells the receiver of what was published, and leaves the guard. */
    final long end(long position) {
        try {
            if (flag.raise(bit)) {
                attachment.ringBell();
            }
            return position;
        } finally {
            guard.exit();
        }
    }

    final void checkHeld() {
        if (!state.isHeldBy(epoch)) {
            guard.checkOpen();
            throw attachment.lost();
        }
    }
}
