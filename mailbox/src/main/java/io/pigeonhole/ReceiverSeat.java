package io.pigeonhole;

import static io.pigeonhole.layout.LockBytes.RECEIVER_SEAT;

import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.os.Bell;
import io.pigeonhole.os.Host;
import io.pigeonhole.os.LockFile;
import io.pigeonhole.protocol.GlobalFlag;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The receiver's hold on a mailbox: its locks and the bell. */
final class ReceiverSeat implements Seat {
    final MailboxFiles files;
    final GlobalFlag flag;
    private final long epoch;
    private final LockFile.Lock owner;
    private final LockFile.Lock alive;
    private volatile @Nullable Bell bell;

    private ReceiverSeat(MailboxFiles files, LockFile.Lock owner) throws IOException {
        this.files = files;
        this.owner = owner;
        this.flag = new GlobalFlag(files.signals);
        this.epoch = files.signals.receiverEpochAcquire() + 1;
        this.alive = files.lockAlive(RECEIVER_SEAT, epoch);
        flag.stayAwake();
        files.signals.putReceiverRelease(epoch, Host.pid());
        files.signals.countChange();
    }

    /** Returns null if the mailbox has a receiver. */
    static @Nullable ReceiverSeat tryTake(MailboxFiles files) {
        LockFile.Lock owner = null;
        ReceiverSeat seat = null;
        try {
            owner = files.locks.tryLock(LockBytes.owner(RECEIVER_SEAT));
            if (owner != null) {
                files.checkInPlace();
                seat = new ReceiverSeat(files, owner);
            }
            return seat;
        } catch (IOException e) {
            throw files.directory.failure("receive from", e);
        } finally {
            if (seat == null && owner != null) {
                owner.close();
            }
        }
    }

    boolean hasBell() {
        return bell != null;
    }

    /** Binds the bell on first use. Sockets are a third of a cold start, and a receiver that only polls needs none. */
    Bell bell() throws IOException {
        Bell bound = bell;
        if (bound == null) {
            files.checkInPlace();
            checkCurrent();
            bound = Bell.bind(files.directory.bell, files.directory.slots);
            bell = bound;
        }
        return bound;
    }

    boolean isCurrent() {
        return files.signals.receiverEpochAcquire() == epoch;
    }

    void checkCurrent() {
        if (!isCurrent()) {
            throw files.lostLock(this);
        }
    }

    @Override
    public void wake() {
        Bell bound = bell;
        if (bound != null) {
            bound.wakeup();
        }
    }

    @Override
    public void vacate() {
        try (owner;
                alive;
                Bell unused = bell) {
            if (isCurrent()) {
                flag.stayAwake();
            }
        } catch (IOException e) {
            throw files.directory.failure("close the bell of", e);
        }
    }

    @Override
    public String toString() {
        return "the receiver of " + files;
    }
}
