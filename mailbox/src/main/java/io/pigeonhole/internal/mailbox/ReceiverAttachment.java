package io.pigeonhole.internal.mailbox;

import static io.pigeonhole.layout.LockBytes.RECEIVER_ROLE;

import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.protocol.GlobalFlag;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The receiver's hold on a mailbox: its locks and the bell. */
public final class ReceiverAttachment implements Guarded {
    public final MailboxFiles files;
    public final GlobalFlag flag;
    private final long epoch;
    private final OwnerLock owner;
    private volatile @Nullable Bell bell;

    private ReceiverAttachment(MailboxFiles files, OwnerLock owner) throws IOException {
        this.files = files;
        this.owner = owner;
        this.flag = new GlobalFlag(files.signals);
        this.epoch = files.signals.receiverEpochAcquire() + 1;
        files.beginEpoch(owner, RECEIVER_ROLE, epoch);
        flag.stayAwake();
        files.signals.putReceiverRelease(epoch, Host.pid());
        files.signals.countChange();
    }

    /** Returns null if the mailbox has a receiver. */
    public static @Nullable ReceiverAttachment tryTake(MailboxFiles files) {
        OwnerLock owner = null;
        ReceiverAttachment attachment = null;
        try {
            owner = files.tryOwn(RECEIVER_ROLE);
            if (owner != null) {
                files.checkInPlace();
                attachment = new ReceiverAttachment(files, owner);
            }
            return attachment;
        } catch (IOException e) {
            throw files.directory.failure("receive from", e);
        } finally {
            if (attachment == null && owner != null) {
                owner.close();
            }
        }
    }

    public boolean hasBell() {
        return bell != null;
    }

    /** Binds the bell on first use. Sockets are a third of a cold start, and a receiver that only polls needs none. */
    public Bell bell() throws IOException {
        Bell bound = bell;
        if (bound == null) {
            files.checkInPlace();
            checkCurrent();
            bound = Bell.bind(files.directory.bell, files.directory.file);
            bell = bound;
        }
        return bound;
    }

    public boolean isCurrent() {
        return files.signals.receiverEpochAcquire() == epoch;
    }

    public void checkCurrent() {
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
    public void release() {
        try (owner;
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
