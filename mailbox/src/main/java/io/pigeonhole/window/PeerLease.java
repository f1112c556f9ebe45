package io.pigeonhole.window;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** A peer's side of a registration: it watches the owner's lock and the files. */
final class PeerLease extends Lease {
    private static final String REMEDY = "; get a new handle from its next owner";

    private final WindowFiles files;
    private final long byteSize;
    private final MappedFile data;
    private final MappedFile stateFile;
    private final LockFile locks;
    private boolean released;

    private PeerLease(WindowFiles files, WindowHandle handle) throws IOException {
        super(files.mapState(), handle.id());
        this.files = files;
        this.byteSize = handle.byteSize();
        this.data = MappedFile.at(files.data);
        this.stateFile = MappedFile.at(files.state);
        this.locks = LockFile.open(files.locks);
    }

    static Window open(WindowHandle handle) throws IOException {
        WindowFiles files = new WindowFiles(handle.path());
        try {
            if (!files.hasState()) {
                throw new NoSuchFileException(files.state.toString());
            }
            files.checkLocks();
            return new PeerLease(files, handle).attach(handle);
        } catch (NoSuchFileException e) {
            throw new WindowRevokedException("there is no window at " + files.data + ": " + Failures.describe(e)
                    + "; it was deleted, or its directory has another path here: see WindowHandle.inDirectory");
        }
    }

    private Window attach(WindowHandle handle) throws IOException {
        boolean attached = false;
        try {
            probe();
            requireStanding();
            boolean described = state.describes(byteSize, FileId.inodeOf(files.data));
            requireStanding();
            if (!described) {
                throw new MailboxException(files.data + " is not the file that " + files.state.getFileName()
                        + " describes: one was replaced or damaged; have the owner close it and register it again");
            }
            Window window = new Window(handle, Segment.map(data, byteSize), this);
            Watch.add(this);
            attached = true;
            return window;
        } finally {
            if (!attached) {
                release();
            }
        }
    }

    @Override
    synchronized void probe() {
        if (released) {
            return;
        }
        try {
            if (!locks.isLocked(WindowState.aliveByte(id), 1)) {
                fault = "has no live owner: the process that held it has died";
            } else if (!data.isInPlace(byteSize) || !stateFile.isInPlace(WindowState.BYTES)) {
                fault = "was deleted, replaced or truncated while in use";
            }
        } catch (IOException e) {
            fault = "cannot be watched: " + Failures.describe(e);
        }
        if (fault != null) {
            release();
        }
    }

    @Override
    String whyEnded() {
        long liveId = state.liveIdAcquire();
        if (liveId == WindowState.REVOKED) {
            return "was revoked: its owner closed it, or it was deleted" + REMEDY;
        }
        return liveId == id ? fault + REMEDY : "was registered again, so this handle is stale; get the new one";
    }

    @Override
    synchronized void release() {
        if (!released) {
            released = true;
            Watch.remove(this);
            locks.close();
        }
    }

    private void requireStanding() {
        if (!stands()) {
            throw new WindowRevokedException("the window " + files.data + " " + whyEnded());
        }
    }
}
