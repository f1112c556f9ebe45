package io.pigeonhole.internal.directory;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.PathStamp;
import io.pigeonhole.internal.liveness.CloseGuards;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.Watched;
import io.pigeonhole.layout.LockBytes;
import java.io.File;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An open directory's memory and locks, which its peers in this process share. */
public abstract class OpenDirectory implements Watched {
    public final Directory<?, ?> directory;
    public final LockFile locks;

    /** Closing them closes the peers that came from this object, and then the locks. */
    public final CloseGuards guards;

    protected final DataFile<?> data;
    private final PathStamp pathStamp;
    private final File file;
    private final long abandonments;
    private volatile long checkedStamp = PathStamp.UNSETTLED;

    protected OpenDirectory(Directory<?, ?> directory, DataFile<?> data, LockFile locks) {
        this.directory = directory;
        this.data = data;
        this.locks = locks;
        this.guards = new CloseGuards("the " + directory.kind.noun + " " + directory.path, locks);
        this.pathStamp = new PathStamp(directory.path);
        this.file = directory.file.toFile();
        this.abandonments = data.header().abandonmentsAcquire();
    }

    public long id() {
        return data.header().id();
    }

    /** Returns null if the role has a live owner. */
    public @Nullable OwnerLock tryOwn(int role) throws IOException {
        return OwnerLock.tryTake(locks, LockBytes.owner(role));
    }

    /** The error for a second receiver, responder or publisher. The method that stands by has the role's name. */
    public MailboxBusyException occupied(Reason reason, String role, long pid) {
        return new MailboxBusyException(
                reason,
                describeOwner(role, pid) + ", and the limit is one",
                "close it, or stand by with " + role + "(Duration)");
    }

    String describeOwner(String role, long pid) {
        return this + " has a live " + role + " (pid " + pid + ")";
    }

    /** Shows that the role's owner is alive, in an epoch that is yet to be published. */
    public void beginEpoch(OwnerLock owner, int role, long epoch) throws IOException {
        if (!owner.tryBeginEpoch(LockBytes.alive(role, epoch))) {
            throw new MailboxException(
                    this + " has damaged locks or epochs; delete the " + directory.kind.noun + " to start afresh");
        }
    }

    /** Throws if this peer finds the files gone from their path, or another has. The first to find it tells the rest. */
    public void checkInPlace() {
        try {
            if (data.mapped().isInPlace(data.geometry().fileBytes()) && locks.isAt(directory.locks)) {
                checkNotAbandoned();
                return;
            }
            boolean truncated = data.mapped().isInPlace(0)
                    && !data.mapped().isInPlace(data.geometry().fileBytes());
            if (!truncated && data.header().tryCountAbandonment(abandonments)) {
                evictPeers();
            }
            throw gone();
        } catch (IOException e) {
            throw directory.failure("check", e);
        }
    }

    /** Throws if any peer has found the files gone. It makes no system call. */
    public void checkNotAbandoned() {
        if (isAbandoned()) {
            throw gone();
        }
    }

    /** Whether any file lies at the path, be it this one or its replacement. */
    protected boolean isPathTaken() {
        return file.exists();
    }

    /**
     * Ends every live peer's epoch, by a word that it loads anyway, so that its next call throws {@link #lostLock}. What
     * is stored must stay readable for whoever opens the directory under its new name.
     */
    protected void evictPeers() {}

    /** As {@link #checkInPlace}, for waiters. It allocates nothing while the directories stay as they were. */
    @Override
    public void patrol() {
        long stamp = pathStamp.read();
        if (stamp == PathStamp.UNSETTLED
                || stamp != checkedStamp
                || file.length() < data.geometry().fileBytes()) {
            checkInPlace();
            checkedStamp = stamp;
        }
        checkNotAbandoned();
    }

    /** Says why a holder's epoch has ended. */
    public MailboxException lostLock(Guarded holder) {
        if (isAbandoned()) {
            return gone();
        }
        return new MailboxException(holder + " lost its lock and has been replaced; closing any descriptor of "
                + directory.locks + " drops this process's locks, so never open or copy that file");
    }

    /** Whether the role's owner of this published epoch is alive. */
    public boolean isAlive(int role, long epoch) {
        try {
            return epoch != 0 && locks.isLocked(LockBytes.alive(role, epoch), 1);
        } catch (IOException e) {
            throw directory.failure("probe the locks of", e);
        }
    }

    private boolean isAbandoned() {
        return data.header().abandonmentsAcquire() != abandonments;
    }

    private MailboxException gone() {
        return new MailboxException(this + " was " + Failures.REPLACED + " while in use; open it again");
    }

    @Override
    public String toString() {
        return directory.path.toString();
    }
}
