package io.pigeonhole;

import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.layout.TenantLog;
import io.pigeonhole.os.LockFile;
import io.pigeonhole.os.PathStamp;
import java.io.File;
import java.io.IOException;

/** An open mailbox's memory and locks, shared by its senders and its receiver. */
final class MailboxFiles {
    final MailboxDirectory directory;
    final Geometry geometry;
    final Signals signals;
    final LockFile locks;
    private final SlotsFile slots;
    private final PathStamp pathStamp;
    private final File slotsFile;
    private volatile long checkedStamp = PathStamp.UNSETTLED;

    MailboxFiles(MailboxDirectory directory, SlotsFile slots, LockFile locks) {
        this.directory = directory;
        this.slots = slots;
        this.locks = locks;
        this.pathStamp = new PathStamp(directory.path);
        this.slotsFile = directory.slots.toFile();
        this.geometry = slots.geometry();
        this.signals = Geometry.signals(slots.control());
    }

    long id() {
        return slots.header().id();
    }

    SlotState state(int slot) {
        return Geometry.slotState(slots.control(), slot);
    }

    TenantLog tenants(int slot) {
        return Geometry.tenantLog(slots.control(), slot);
    }

    void allocate(int slot) throws IOException {
        slots.file().allocate(geometry.slotOffset(slot), geometry.slotBytes());
    }

    /** An allocated slot, for a glance. */
    Ring ring(int slot) throws IOException {
        return new Ring(slots.file().map(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    /** An allocated slot, ready for traffic. */
    Ring loadedRing(int slot) throws IOException {
        return new Ring(slots.file().load(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    boolean hasReceiver() {
        return isAlive(LockBytes.RECEIVER_SEAT, signals.receiverEpochAcquire());
    }

    boolean isSenderAlive(int slot, long epoch) {
        return isAlive(LockBytes.seatOf(slot), epoch);
    }

    /** Takes the alive byte of an epoch that is yet to be published. The caller holds the seat's owner byte. */
    LockFile.Lock lockAlive(int seat, long epoch) throws IOException {
        LockFile.Lock alive = locks.tryLock(LockBytes.alive(seat, epoch));
        if (alive == null) {
            throw new MailboxException(this + " has damaged locks or epochs; delete the mailbox to start afresh");
        }
        return alive;
    }

    void checkInPlace() {
        try {
            if (!slots.file().isInPlace(geometry.fileBytes()) || !locks.isAt(directory.locks)) {
                throw new MailboxException(this + " was deleted, replaced or truncated while in use; open it again");
            }
        } catch (IOException e) {
            throw directory.failure("check", e);
        }
    }

    /** As {@link #checkInPlace}, for waiters. It allocates nothing while the directories stay as they were. */
    void patrol() {
        long stamp = pathStamp.read();
        if (stamp == PathStamp.UNSETTLED || stamp != checkedStamp || slotsFile.length() < geometry.fileBytes()) {
            checkInPlace();
            checkedStamp = stamp;
        }
    }

    MailboxException lostLock(Seat seat) {
        return new MailboxException(seat + " lost its lock and has been replaced; closing any descriptor of "
                + directory.locks + " drops this process's locks, so never open or copy that file");
    }

    private boolean isAlive(int seat, long epoch) {
        try {
            return epoch != 0 && locks.isLocked(LockBytes.alive(seat, epoch), 1);
        } catch (IOException e) {
            throw directory.failure("probe the locks of", e);
        }
    }

    @Override
    public String toString() {
        return directory.path.toString();
    }
}
