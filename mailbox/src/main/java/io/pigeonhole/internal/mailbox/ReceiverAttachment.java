package io.pigeonhole.internal.mailbox;

import static io.pigeonhole.layout.LockBytes.RECEIVER_ROLE;

import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.protocol.GlobalFlag;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The receiver's hold on a mailbox: its locks and the bell. */
public final class ReceiverAttachment implements Guarded {
    public final MailboxFiles files;
    public final GlobalFlag flag;
    private final long epoch;
    private final OwnerLock owner;
    private @Nullable Sleeper<?> sleeper;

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

    /** Takes over the receiver's sleeper, to wake it and close it. */
    public void own(Sleeper<?> sleeper) {
        this.sleeper = sleeper;
    }

    private boolean isCurrent() {
        return files.signals.receiverEpochAcquire() == epoch;
    }

    public void checkCurrent() {
        if (!isCurrent()) {
            throw files.lostLock(this);
        }
    }

    @Override
    public void wake() {
        Objects.requireNonNull(sleeper).wakeup();
    }

    @Override
    public void release() {
        try (owner;
                Sleeper<?> unused = sleeper) {
            if (isCurrent()) {
                flag.stayAwake();
            }
        }
    }

    @Override
    public String toString() {
        return "the receiver of " + files;
    }
}
