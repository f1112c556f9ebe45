package io.pigeonhole.internal.window;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.waiting.Patrol;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A peer's side of a registration: it watches the owner's lock and the files. */
public final class PeerRegistration extends Registration {
    private static final String REMEDY = "; get a new handle from its next owner";

    private final WindowFiles files;
    private final long byteSize;
    private final MappedFile data;
    private final MappedFile stateFile;
    private final LockFile locks;
    private boolean released;

    private PeerRegistration(WindowFiles files, long id, long byteSize) throws IOException {
        super(files.mapState(), id);
        this.files = files;
        this.byteSize = byteSize;
        this.data = MappedFile.at(files.data);
        this.stateFile = MappedFile.at(files.state);
        this.locks = LockFile.open(files.locks);
    }

    public static OpenWindow open(Path path, long id, long byteSize) throws IOException {
        WindowFiles files = new WindowFiles(path);
        try {
            if (!files.hasState()) {
                throw new NoSuchFileException(files.state.toString());
            }
            files.checkLocks();
            return new PeerRegistration(files, id, byteSize).attach();
        } catch (NoSuchFileException e) {
            throw new Ended("there is no window at " + files.data + ": " + Failures.describe(e)
                    + "; it was deleted, or its directory has another path here: see WindowHandle.inDirectory");
        }
    }

    private OpenWindow attach() throws IOException {
        boolean attached = false;
        try {
            patrol();
            requireStanding();
            boolean described = state.describes(byteSize, FileId.inodeOf(files.data));
            requireStanding();
            if (!described) {
                throw new MailboxException(files.data + " is not the file that " + files.state.getFileName()
                        + " describes: one was replaced or damaged; have the owner close it and register it again");
            }
            OpenWindow window = new OpenWindow(files.data, byteSize, Segments.map(data, byteSize), this);
            Patrol.add(this);
            attached = true;
            return window;
        } finally {
            if (!attached) {
                release();
            }
        }
    }

    @Override
    public synchronized void patrol() {
        if (released) {
            return;
        }
        try {
            if (!locks.isLocked(WindowState.aliveByte(id), 1)) {
                fault = "has no live owner: the process that held it has died";
            } else if (!data.isInPlace(byteSize) || !stateFile.isInPlace(WindowState.BYTES)) {
                fault = "was " + Failures.REPLACED + " while in use";
                if (!locks.isAt(files.locks) && !stateFile.isInPlace(0)) { // the directory has gone: tell everybody
                    state.revoke(id);
                }
            }
        } catch (IOException e) {
            fault = "cannot be watched: " + Failures.describe(e);
        }
        if (fault != null) {
            release();
        }
    }

    @Override
    public String whyEnded() {
        long liveId = state.liveIdAcquire();
        if (liveId == WindowState.REVOKED) {
            return "was revoked: its owner closed it, or it was deleted or renamed" + REMEDY;
        }
        return liveId == id ? fault + REMEDY : "was registered again, so this handle is stale; get the new one";
    }

    @Override
    public synchronized void release() {
        if (!released) {
            released = true;
            Patrol.remove(this);
            locks.close();
        }
    }

    private void requireStanding() throws Ended {
        if (!stands()) {
            throw new Ended("the window " + files.data + " " + whyEnded());
        }
    }

    /** The registration that was to be opened no longer stands. */
    public static final class Ended extends IOException {
        private static final long serialVersionUID = 1;

        Ended(String message) {
            super(message);
        }
    }
}
