package io.pigeonhole.internal.window;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.files.Draft;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;

/** The right to change a window's files, which one process has at a time: allocating, registering and deleting. */
public final class Ownership implements AutoCloseable {
    private final WindowFiles files;
    private final OwnerLock owner;
    private boolean createdState;
    private boolean createdData;
    private boolean handedOver;

    private Ownership(WindowFiles files) throws IOException {
        files.checkLocks();
        OwnerLock taken = OwnerLock.tryTake(files.locks, WindowState.OWNER_BYTE);
        if (taken == null) {
            throw new MailboxBusyException(
                    "the window " + files.data + " has a live owner; close it there first, or open it by its handle");
        }
        this.files = files;
        this.owner = taken;
    }

    public static OpenWindow allocate(Path path, long byteSize) throws IOException {
        Names.prepare(path);
        Path parent = path.toAbsolutePath().getParent();
        if (parent != null) {
            FileAccess.createPrivateDirectory(parent);
        }
        requireAbsent(path);
        WindowFiles files = WindowFiles.resolve(path);
        try (Ownership ownership = new Ownership(files)) {
            requireAbsent(path);
            WindowState state = ownership.prepareState();
            try (Draft draft = new Draft(files.draft)) {
                draft.create(byteSize, byteSize);
                draft.linkAs(files.data);
                ownership.createdData = true;
            }
            return ownership.expose(state, byteSize);
        }
    }

    public static OpenWindow register(Path path) throws IOException {
        Names.prepare(path);
        WindowFiles files = WindowFiles.resolve(path);
        sizeOfData(files); // refuse before putting anything beside it
        try (Ownership ownership = new Ownership(files)) {
            return ownership.expose(ownership.prepareState(), sizeOfData(files));
        }
    }

    public static boolean delete(Path path) throws IOException {
        WindowFiles files;
        try {
            files = WindowFiles.resolve(path);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (!Files.exists(files.locks) && !Files.exists(files.state) && !Files.exists(files.data)) {
            return false;
        }
        try (Ownership ownership = new Ownership(files)) {
            return ownership.deleteFiles();
        }
    }

    /** Unless a window has taken over the lock, gives it up. */
    @Override
    public void close() throws IOException {
        if (!handedOver) {
            giveUp();
        }
    }

    /** If not, the path is free for another owner, and no peer can find this one. */
    boolean isInPlace() throws IOException {
        return owner.file.isAt(files.locks);
    }

    /** Releases the lock, and leaves no files of what never became a window. */
    void giveUp() throws IOException {
        try (owner) {
            if (isInPlace()) {
                Host.platform().delete(files.draft);
                if (createdData) {
                    Host.platform().delete(files.data);
                }
                if (createdState || !files.hasState()) {
                    files.deleteAllButData();
                }
            }
        }
    }

    private WindowState prepareState() throws IOException {
        if (!files.hasState()) {
            createdState = true;
            files.createState();
        }
        WindowState state = files.mapState();
        Host.platform().delete(files.draft);
        return state;
    }

    private OpenWindow expose(WindowState state, long byteSize) throws IOException {
        Region[] segments = Segments.map(MappedFile.at(files.data), byteSize);
        long inode = FileId.inodeOf(files.data);
        files.shareLikeData();
        // Seeded by the system: JVMs that start together must not draw the same id. A version-4 UUID is never 0.
        long id = UUID.randomUUID().getMostSignificantBits();
        if (!owner.tryBeginEpoch(WindowState.aliveByte(id))) {
            throw new MailboxException("another program has locked " + files.locks + "; stop it, then try again");
        }
        OpenWindow window =
                new OpenWindow(files.data, byteSize, segments, new OwnerRegistration(state, id, this, owner));
        state.putRegistered(!createdData);
        state.publish(id, byteSize, inode);
        handedOver = true;
        return window;
    }

    private boolean deleteFiles() throws IOException {
        boolean existed = Files.exists(files.data, NOFOLLOW_LINKS);
        if (files.hasState()) {
            WindowState state = files.mapState();
            state.revoke(state.liveIdAcquire()); // a dead owner left its id
        } else if (Files.exists(files.data)) {
            throw new MailboxException(files.data + " is not a window, since " + files.state.getFileName()
                    + " is not beside it; if you mean to, delete it as a plain file");
        }
        Host.platform().delete(files.data);
        files.deleteAllButData();
        return existed;
    }

    private static void requireAbsent(Path path) {
        if (Files.isSymbolicLink(path) && !Files.exists(path)) {
            throw new MailboxException(
                    "cannot allocate the window " + path + ": it is a symbolic link to nothing; remove the link");
        }
        if (Files.exists(path, NOFOLLOW_LINKS)) {
            throw new MailboxException("cannot allocate the window " + path + ": the file exists;"
                    + " use Window.register to keep its contents, or Window.delete to discard them");
        }
    }

    private static long sizeOfData(WindowFiles files) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(files.data, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new MailboxException(files.data + " is not a regular file, so it cannot be a window");
        }
        if (attributes.size() > OpenWindow.MAX_BYTES) {
            throw new MailboxException(files.data + " has " + attributes.size() + " bytes and a window at most "
                    + OpenWindow.MAX_BYTES + "; split the file");
        }
        return attributes.size();
    }
}
