package io.pigeonhole.internal.receiving;

import static io.pigeonhole.layout.LockBytes.RECEIVER_ROLE;

import io.pigeonhole.internal.directory.OpenDirectory;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.protocol.GlobalFlag;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The hold of a mailbox's receiver, or of a service's responder: its locks and the bell.
 *
 * @param <F> the open directory
 */
public final class ReceiverAttachment<F extends OpenDirectory> implements Guarded {
    public final F files;
    public final GlobalFlag flag;
    public final long epoch;
    private final Signals signals;
    private final String noun;
    private final OwnerLock owner;
    private @Nullable Sleeper<?> sleeper;

    private ReceiverAttachment(F files, Signals signals, String noun, OwnerLock owner) throws IOException {
        this.files = files;
        this.signals = signals;
        this.noun = noun;
        this.owner = owner;
        this.flag = new GlobalFlag(signals);
        this.epoch = signals.receiverEpochAcquire() + 1;
        files.beginEpoch(owner, RECEIVER_ROLE, epoch);
        flag.stayAwake();
        signals.putReceiverRelease(epoch, Host.pid());
        signals.countChange();
        files.checkNotAbandoned(); // an eviction that came before this epoch passed it over
    }

    /** Returns null if there is a live one. Errors call it by the noun. */
    public static <F extends OpenDirectory> @Nullable ReceiverAttachment<F> tryTake(
            F files, Signals signals, String noun) {
        OwnerLock owner = null;
        ReceiverAttachment<F> attachment = null;
        try {
            owner = files.tryOwn(RECEIVER_ROLE);
            if (owner != null) {
                files.checkInPlace();
                attachment = new ReceiverAttachment<>(files, signals, noun, owner);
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

    public Bell bindBell() throws IOException {
        files.checkInPlace();
        checkCurrent();
        return Bell.bind(files.directory.bell, files.directory.file);
    }

    public boolean isCurrent() {
        return signals.receiverEpochAcquire() == epoch;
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
        return "the " + noun + " of " + files;
    }
}
