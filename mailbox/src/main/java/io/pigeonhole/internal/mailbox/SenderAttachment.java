package io.pigeonhole.internal.mailbox;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.BellPull;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.GlobalFlag;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A sender's hold on a slot, from the moment that it joins until it closes. */
public final class SenderAttachment implements Guarded {
    public final MailboxFiles files;
    public final int slot;
    public final String name;
    public final Ring ring;
    public final SlotState state;
    public final long start;
    public final long epoch;
    private final OwnerLock owner;
    private final LockFile.@Nullable Lock nameLock;
    private final BellPull bell;

    /** Joins a slot that the caller has locked and recovered. */
    SenderAttachment(
            MailboxFiles files,
            int slot,
            String name,
            Ring ring,
            long start,
            OwnerLock owner,
            LockFile.@Nullable Lock nameLock)
            throws IOException {
        this.files = files;
        this.slot = slot;
        this.name = name;
        this.ring = ring;
        this.start = start;
        this.owner = owner;
        this.nameLock = nameLock;
        this.state = files.state(slot);
        this.bell = new BellPull(files.directory.bell);
        this.epoch = state.epoch() + 1;
        files.beginEpoch(owner, LockBytes.roleOf(slot), epoch);
        files.senderLog(slot).append(name, Host.pid(), start);
        files.declareCountingSender(slot, epoch);
        announceChange();
        files.checkNotAbandoned(); // an eviction that came before this epoch passed it over
    }

    public void ringBell() {
        bell.ring(files.signals.receiverEpochAcquire());
    }

    /** Pauses in a wait for room, or throws if the time is up. */
    public void awaitRoom(Backoff wait) {
        if (!wait.pauseOn(files)) {
            throw timeout("slot " + slot + " of " + files + " is still full after " + wait, state.positionAcquire());
        }
    }

    /** Pauses in a wait for a message to be handled, or throws if the time is up. */
    public void awaitHandled(long position, Backoff wait) {
        if (!wait.pauseOn(files)) {
            throw timeout(
                    "the message at " + position + " in slot " + slot + " of " + files + " is still not handled after "
                            + wait,
                    position);
        }
    }

    /** Says what the messages up to a position are waiting for. */
    private MailboxTimeoutException timeout(String what, long position) {
        String why = "no receiver is attached";
        if (files.hasReceiver()) {
            why = state.deliveredAcquire() >= position && state.handledAcquire() < position
                    ? "delivered but not committed, as the receiver is attached but slow in its handler or has yet to call commit()"
                    : "the receiver is attached but slow";
        }
        return new MailboxTimeoutException(what + ": " + why);
    }

    /** Says why the slot is no longer this sender's. */
    public MailboxException lost() {
        if (state.isInService()) {
            return files.lostLock(this);
        }
        return new MailboxException("slot " + slot + " of " + files + " is out of service: something overwrote its"
                + " memory; a new sender will get another slot, and deleting the mailbox restores this one");
    }

    /** Leaves the record unclosed, so that the slot's next sender erases any half-written payload. */
    @Override
    public void releaseAbandoned() {
        try (nameLock;
                owner) {
            bell.close();
        }
    }

    @Override
    public void release() {
        try (nameLock;
                owner;
                bell) {
            if (state.epoch() == epoch) {
                files.senderLog(slot).markClosed(epoch);
                announceChange();
            }
        }
    }

    private void announceChange() {
        files.signals.countChange();
        if (new GlobalFlag(files.signals).raise(Signals.bitOf(slot))) {
            ringBell();
        }
    }

    @Override
    public String toString() {
        return "the sender " + (name.isEmpty() ? "" : "'" + name + "' ") + "in slot " + slot + " of " + files;
    }
}
