package io.pigeonhole.internal.mailbox;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.PathStamp;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.Watched;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An open mailbox's memory and locks, shared by its senders and its receiver. */
public final class MailboxFiles implements Watched {
    public final MailboxDirectory directory;
    public final Geometry geometry;
    public final Signals signals;
    public final LockFile locks;
    private final SlotsFile slots;
    private final PathStamp pathStamp;
    private final File slotsFile;
    private volatile long checkedStamp = PathStamp.UNSETTLED;

    public MailboxFiles(MailboxDirectory directory, SlotsFile slots, LockFile locks) {
        this.directory = directory;
        this.slots = slots;
        this.locks = locks;
        this.pathStamp = new PathStamp(directory.path);
        this.slotsFile = directory.slots.toFile();
        this.geometry = slots.geometry();
        this.signals = Geometry.signals(slots.control());
    }

    public long id() {
        return slots.header().id();
    }

    public SlotState state(int slot) {
        return Geometry.slotState(slots.control(), slot);
    }

    public SenderLog senderLog(int slot) {
        return Geometry.senderLog(slots.control(), slot);
    }

    public void allocate(int slot) throws IOException {
        slots.file().allocate(geometry.slotOffset(slot), geometry.slotBytes());
    }

    /** An allocated slot, for a glance. */
    public Ring ring(int slot) throws IOException {
        return new Ring(slots.file().map(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    /** An allocated slot, ready for traffic. */
    public Ring loadedRing(int slot) throws IOException {
        return new Ring(slots.file().load(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    public boolean hasReceiver() {
        return isAlive(LockBytes.RECEIVER_ROLE, signals.receiverEpochAcquire());
    }

    public boolean isSenderAlive(int slot, long epoch) {
        return isAlive(LockBytes.roleOf(slot), epoch);
    }

    /** Returns null if the role has a live owner. */
    @Nullable
    OwnerLock tryOwn(int role) throws IOException {
        return OwnerLock.tryTake(locks, LockBytes.owner(role));
    }

    /** Shows that the role's owner is alive, in an epoch that is yet to be published. */
    void beginEpoch(OwnerLock owner, int role, long epoch) throws IOException {
        if (!owner.tryBeginEpoch(LockBytes.alive(role, epoch))) {
            throw new MailboxException(this + " has damaged locks or epochs; delete the mailbox to start afresh");
        }
    }

    public void checkInPlace() {
        try {
            if (!slots.file().isInPlace(geometry.fileBytes()) || !locks.isAt(directory.locks)) {
                throw new MailboxException(this + " was " + Failures.REPLACED + " while in use; open it again");
            }
        } catch (IOException e) {
            throw directory.failure("check", e);
        }
    }

    /** As {@link #checkInPlace}, for waiters. It allocates nothing while the directories stay as they were. */
    @Override
    public void patrol() {
        long stamp = pathStamp.read();
        if (stamp == PathStamp.UNSETTLED || stamp != checkedStamp || slotsFile.length() < geometry.fileBytes()) {
            checkInPlace();
            checkedStamp = stamp;
        }
    }

    public MailboxException lostLock(Guarded holder) {
        return new MailboxException(holder + " lost its lock and has been replaced; closing any descriptor of "
                + directory.locks + " drops this process's locks, so never open or copy that file");
    }

    private boolean isAlive(int role, long epoch) {
        try {
            return epoch != 0 && locks.isLocked(LockBytes.alive(role, epoch), 1);
        } catch (IOException e) {
            throw directory.failure("probe the locks of", e);
        }
    }

    @Override
    public String toString() {
        return directory.path.toString();
    }
}
