package io.pigeonhole.internal.directory;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.PathStamp;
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
    protected final DataFile<?> data;
    private final PathStamp pathStamp;
    private final File file;
    private volatile long checkedStamp = PathStamp.UNSETTLED;

    protected OpenDirectory(Directory<?, ?> directory, DataFile<?> data, LockFile locks) {
        this.directory = directory;
        this.data = data;
        this.locks = locks;
        this.pathStamp = new PathStamp(directory.path);
        this.file = directory.file.toFile();
    }

    public long id() {
        return data.header().id();
    }

    /** Returns null if the role has a live owner. */
    public @Nullable OwnerLock tryOwn(int role) throws IOException {
        return OwnerLock.tryTake(locks, LockBytes.owner(role));
    }

    /** Shows that the role's owner is alive, in an epoch that is yet to be published. */
    public void beginEpoch(OwnerLock owner, int role, long epoch) throws IOException {
        if (!owner.tryBeginEpoch(LockBytes.alive(role, epoch))) {
            throw new MailboxException(
                    this + " has damaged locks or epochs; delete the " + directory.kind.noun + " to start afresh");
        }
    }

    public void checkInPlace() {
        try {
            if (!data.mapped().isInPlace(data.geometry().fileBytes()) || !locks.isAt(directory.locks)) {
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
        if (stamp == PathStamp.UNSETTLED
                || stamp != checkedStamp
                || file.length() < data.geometry().fileBytes()) {
            checkInPlace();
            checkedStamp = stamp;
        }
    }

    public MailboxException lostLock(Guarded holder) {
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

    @Override
    public String toString() {
        return directory.path.toString();
    }
}
