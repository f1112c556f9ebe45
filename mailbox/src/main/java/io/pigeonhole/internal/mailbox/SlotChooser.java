package io.pigeonhole.internal.mailbox;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SenderRecord;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotRecovery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a slot for a new sender. It ranks the slots without a lock, then locks them one at a time and looks again, so a
 * sender that is stopped while joining keeps at most one slot from the others.
 */
public final class SlotChooser {

    /** How well a slot suits the sender, best first. */
    private enum Fit {
        /** Holds unread messages under the sender's name, so it is the only slot that keeps their order. */
        OWN_BACKLOG,
        DRAINED_SAME_NAME,
        DRAINED,
        UNALLOCATED,
        UNNAMED_BACKLOG,
        NONE
    }

    private record Candidate(int slot, Fit fit, long backlog) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return fit != other.fit ? fit.compareTo(other.fit) : Long.compare(backlog, other.backlog);
        }
    }

    private final MailboxFiles files;
    private final String name;
    private @Nullable IOException allocationFailure;

    /** Takes an empty name for an unnamed sender. */
    public SlotChooser(MailboxFiles files, String name) {
        this.files = files;
        this.name = name;
    }

    /** Returns null if a live sender has the name. */
    public @Nullable SenderAttachment tryTake() {
        files.checkInPlace();
        LockFile.Lock nameLock = null;
        SenderAttachment attachment = null;
        try {
            nameLock = name.isEmpty() ? null : files.locks.tryLock(LockBytes.name(name));
            if (name.isEmpty() || nameLock != null) {
                attachment = takeBest(nameLock);
            }
            return attachment;
        } catch (IOException e) {
            throw files.directory.failure("take a slot in", e);
        } finally {
            if (attachment == null && nameLock != null) {
                nameLock.close();
            }
        }
    }

    private SenderAttachment takeBest(LockFile.@Nullable Lock nameLock) throws IOException {
        Backoff backoff = Backoff.forRace();
        List<Candidate> candidates = rank();
        for (int i = 0; i < candidates.size(); i++) {
            Candidate candidate = candidates.get(i);
            SenderAttachment attachment = tryTake(candidate.slot, nameLock);
            // Another newcomer may hold the slot for a moment, on a stale look. It will find the backlog and leave.
            while (attachment == null && fit(candidate.slot) == Fit.OWN_BACKLOG) {
                if (!backoff.pauseOn(files)) {
                    throw new MailboxBusyException(
                            "slot " + candidate.slot + " of " + files + " has unread messages of '" + name
                                    + "', but a stopped process holds it; resume or end that process");
                }
                attachment = tryTake(candidate.slot, nameLock);
            }
            if (attachment != null) {
                return attachment;
            }
        }
        if (allocationFailure != null) {
            throw allocationFailure;
        }
        throw new MailboxBusyException(
                Reason.NO_FREE_SLOT,
                "all " + files.geometry.senders() + " slots of " + files + " have a live sender,"
                        + " hold another's unread messages or are out of service",
                "close a sender, receive the messages, or create the mailbox with more by MailboxOptions.withSenders");
    }

    private List<Candidate> rank() throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        for (int slot = 0; slot < files.geometry.senders(); slot++) {
            SlotState state = files.state(slot);
            Fit fit = files.isSenderAlive(slot, state.epoch()) ? Fit.NONE : fit(slot);
            if (fit != Fit.NONE) {
                candidates.add(new Candidate(slot, fit, state.positionAcquire() - state.handledAcquire()));
            }
        }
        Collections.sort(candidates);
        shareIfCrowded(candidates);
        return candidates;
    }

    /** Short-lived unnamed senders would leave a few bytes in every slot, and none for a name. Past half, they share. */
    private void shareIfCrowded(List<Candidate> sorted) {
        int first = sorted.size();
        while (first > 0 && sorted.get(first - 1).fit == Fit.UNNAMED_BACKLOG) {
            first--;
        }
        if (2 * (sorted.size() - first) >= files.geometry.senders()
                && sorted.get(first).backlog <= files.geometry.slotBytes() / 4) {
            sorted.add(0, sorted.remove(first));
        }
    }

    private Fit fit(int slot) throws IOException {
        SlotState state = files.state(slot);
        SenderRecord last = files.senderLog(slot).current();
        if (!state.isInService()) {
            return Fit.NONE;
        }
        if (last.epoch() == 0) {
            return Fit.UNALLOCATED;
        }
        boolean sameName = last.name().equals(name);
        if (SlotRecovery.isDrained(files.ring(slot), state)) {
            return sameName ? Fit.DRAINED_SAME_NAME : Fit.DRAINED;
        }
        if (!sameName) {
            return Fit.NONE;
        }
        return name.isEmpty() ? Fit.UNNAMED_BACKLOG : Fit.OWN_BACKLOG;
    }

    private @Nullable SenderAttachment tryTake(int slot, LockFile.@Nullable Lock nameLock) throws IOException {
        OwnerLock owner = files.tryOwn(LockBytes.roleOf(slot));
        if (owner == null) {
            return null;
        }
        SenderAttachment attachment = null;
        try {
            Fit fit = fit(slot);
            if (fit != Fit.NONE && (fit != Fit.UNALLOCATED || tryAllocate(slot))) {
                Ring ring = files.loadedRing(slot);
                long position = files.senderLog(slot).current().closed()
                        ? SlotRecovery.resume(ring, files.state(slot))
                        : SlotRecovery.takeOver(ring, files.state(slot));
                if (position != SlotRecovery.CORRUPT) {
                    attachment = new SenderAttachment(files, slot, name, ring, position, owner, nameLock);
                }
            }
            return attachment;
        } finally {
            if (attachment == null) {
                owner.close();
            }
        }
    }

    /** On a full file system a slot that is already allocated may still do. */
    private boolean tryAllocate(int slot) {
        if (allocationFailure == null) {
            try {
                files.allocate(slot);
            } catch (IOException e) {
                allocationFailure = e;
            }
        }
        return allocationFailure == null;
    }
}
