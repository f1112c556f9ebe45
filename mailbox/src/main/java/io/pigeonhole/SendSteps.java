package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.mailbox.SlotLimits;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.protocol.BatchWriter;
import io.pigeonhole.protocol.GlobalFlag;
import io.pigeonhole.protocol.SlotWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a send: reserve room, copy, publish, and tell the receiver. {@link Sender} puts them together, and
 * extends this class so that a send pays no load for the division.
 */
abstract class SendSteps extends SenderQueries {
    static final int NO_ROOM = SlotWriter.FULL;

    final Ring ring;
    final ByteBuffer ringForAgrona;
    private final GlobalFlag flag;
    private final long bit;
    final ClaimOwner owner;
    final Claim claim;
    final Batch batch;

    /** Set while a send waits for room. Its first attempt has counted as a refusal, and the others must not. */
    boolean retrying;

    SendSteps(SenderAttachment attachment) {
        super(attachment);
        this.ring = attachment.ring;
        this.ringForAgrona = ring.view(0, ring.capacity());
        this.flag = new GlobalFlag(attachment.files.signals);
        this.bit = Signals.bitOf(attachment.slot);
        this.owner = new Owner();
        this.claim = new Claim(owner, ring);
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

    /** Leaves the guard with nothing reserved, and throws if the cause is worse than a full slot. */
    private void refuse() {
        countRefusal();
        guard.exit();
        checkHeld();
    }

    final long publish(int tag, int length) {
        return end(writer.publish(tag, length));
    }

    /** Goes on with an open claim or batch. If the slot has been lost meanwhile, it leaves the guard and returns false. */
    final boolean resume() {
        guard.adopt();
        if (state.isHeldBy(epoch)) {
            return true;
        }
        guard.exit();
        return false;
    }

    final void resumeOrThrow() {
        if (!resume()) {
            throw attachment.lost();
        }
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

    private final class Owner implements ClaimOwner {
        @Override
        public long commit(int tag, int length, int claimedLength) {
            resumeOrThrow();
            return end(writer.commit(tag, length, claimedLength));
        }

        @Override
        public void abort(int claimedLength) {
            if (resume()) {
                writer.abort(claimedLength);
                end(0);
            }
        }

        @Override
        public CloseGuard heldGuard() {
            return guard;
        }
    }
}
