package io.pigeonhole.internal.mailbox;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.OpenDirectory;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SenderLog;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import java.io.IOException;

/** An open mailbox's memory and locks, shared by its senders and its receiver. */
public final class MailboxFiles extends OpenDirectory {
    public final Geometry geometry;
    public final Signals signals;

    MailboxFiles(MailboxDirectory directory, DataFile<Geometry> data, LockFile locks) {
        super(directory, data, locks);
        this.geometry = data.geometry();
        this.signals = Geometry.signals(data.control());
    }

    public SlotState state(int slot) {
        return Geometry.slotState(data.control(), slot);
    }

    public SenderLog senderLog(int slot) {
        return Geometry.senderLog(data.control(), slot);
    }

    /** Tells onlookers that the receiver of this published epoch counts messages. */
    public void declareCountingReceiver(long epoch) {
        data.header().addOptionalFeature(Geometry.COUNTS_FEATURE);
        signals.putCountingEpochRelease(epoch);
    }

    /** Tells onlookers that the slot's sender of this published epoch counts refusals. */
    void declareCountingSender(int slot, long epoch) {
        data.header().addOptionalFeature(Geometry.COUNTS_FEATURE);
        state(slot).putCountingEpochRelease(epoch);
    }

    public void allocate(int slot) throws IOException {
        data.mapped().allocate(geometry.slotOffset(slot), geometry.slotBytes());
    }

    /** An allocated slot, for a glance. */
    public Ring ring(int slot) throws IOException {
        return new Ring(data.mapped().map(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    /** An allocated slot, ready for traffic. */
    public Ring loadedRing(int slot) throws IOException {
        return new Ring(data.mapped().load(geometry.slotOffset(slot), geometry.slotBytes()));
    }

    /** Never answers for a mailbox that has been replaced. One that has only gone, with its receiver, has none. */
    public boolean hasReceiver() {
        boolean alive = isAlive(LockBytes.RECEIVER_ROLE, signals.receiverEpochAcquire());
        if (alive || isPathTaken()) {
            checkInPlace();
        }
        checkNotAbandoned();
        return alive;
    }

    @Override
    protected void evictPeers() {
        signals.evictReceiver();
        for (int slot = 0; slot < geometry.senders(); slot++) {
            long epoch = state(slot).epoch();
            if (isSenderAlive(slot, epoch)) {
                senderLog(slot).evict(epoch);
            }
        }
    }

    public boolean isSenderAlive(int slot, long epoch) {
        return isAlive(LockBytes.roleOf(slot), epoch);
    }
}
