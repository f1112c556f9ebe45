package io.pigeonhole.window;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;

/** The right to change a window's files, which one process has at a time: allocating, registering and deleting. */
final class Ownership implements AutoCloseable {
    /** An attempt fails only if the locks file is deleted during it. */
    private static final int ATTEMPTS = 100;

    private final WindowFiles files;
    private final LockFile locks;
    private final LockFile.Lock owner;
    private boolean createdState;
    private boolean handedOver;

    private Ownership(WindowFiles files, LockFile locks, LockFile.Lock owner) {
        this.files = files;
        this.locks = locks;
        this.owner = owner;
    }

    static Window allocate(Path path, long byteSize) throws IOException {
        Path parent = path.toAbsolutePath().getParent();
        if (parent != null) {
            FileAccess.createPrivateDirectory(parent);
        }
        requireAbsent(path);
        WindowFiles files = WindowFiles.resolve(path);
        try (Ownership ownership = take(files)) {
            requireAbsent(path);
            WindowState state = ownership.prepareState();
            // Under another name until it is whole: a killed allocation must not look like a window full of data.
            MappedFile.create(files.draft, byteSize).allocate(0, byteSize);
            Files.createLink(files.data, files.draft);
            Files.delete(files.draft);
            return ownership.expose(state, byteSize);
        }
    }

    static Window register(Path path) throws IOException {
        WindowFiles files = WindowFiles.resolve(path);
        sizeOfData(files); // refuse before putting anything beside it
        try (Ownership ownership = take(files)) {
            return ownership.expose(ownership.prepareState(), sizeOfData(files));
        }
    }

    static boolean delete(Path path) throws IOException {
        WindowFiles files;
        try {
            files = WindowFiles.resolve(path);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (!Files.exists(files.locks) && !Files.exists(files.state) && !Files.exists(files.data)) {
            return false;
        }
        try (Ownership ownership = take(files)) {
            return ownership.deleteFiles();
        }
    }

    /** Unless a window has taken over the lock, releases it, and leaves no files beside what never became a window. */
    @Override
    public void close() throws IOException {
        if (handedOver) {
            return;
        }
        try (owner) {
            if (locks.isAt(files.locks)) {
                Files.deleteIfExists(files.draft);
                if (createdState || !files.hasState()) {
                    files.deleteAllButData();
                }
            }
        }
    }

    private static Ownership take(WindowFiles files) throws IOException {
        files.checkLocks();
        for (int attempt = 1; ; attempt++) {
            try (LockFile locks = LockFile.openOrCreate(files.locks)) { // a held lock keeps it open
                LockFile.Lock owner = locks.tryLock(WindowState.OWNER_BYTE);
                if (owner == null) {
                    throw new MailboxBusyException("the window " + files.data
                            + " has a live owner; close it there first, or open it by its handle");
                }
                boolean current = false;
                try {
                    current = locks.isAt(files.locks);
                } finally {
                    if (!current) {
                        owner.close();
                    }
                }
                if (current) {
                    return new Ownership(files, locks, owner);
                }
            } catch (NoSuchFileException e) {
                if (attempt >= ATTEMPTS) {
                    throw e;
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
        Files.deleteIfExists(files.draft);
        return state;
    }

    private Window expose(WindowState state, long byteSize) throws IOException {
        Segment[] segments = Segment.map(MappedFile.at(files.data), byteSize);
        long inode = FileId.inodeOf(files.data);
        files.shareLikeData();
        // Seeded by the system: JVMs that start together must not draw the same id. A version-4 UUID is never 0.
        long id = UUID.randomUUID().getMostSignificantBits();
        WindowHandle handle = new WindowHandle(id, byteSize, files.data);
        LockFile.Lock alive = locks.tryLock(WindowState.aliveByte(id));
        if (alive == null) {
            throw new MailboxException("another program has locked " + files.locks + "; stop it, then try again");
        }
        state.publish(id, byteSize, inode);
        handedOver = true;
        return new Window(handle, segments, new OwnerLease(state, id, owner, alive));
    }

    private boolean deleteFiles() throws IOException {
        if (files.hasState()) {
            WindowState state = files.mapState();
            state.revoke(state.liveIdAcquire()); // a dead owner left its id
        } else if (Files.exists(files.data)) {
            throw new MailboxException(files.data + " is not a window, since " + files.state.getFileName()
                    + " is not beside it; if you mean to, delete it as a plain file");
        }
        boolean existed = Files.deleteIfExists(files.data);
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
        if (attributes.size() > Window.MAX_BYTES) {
            throw new MailboxException(files.data + " has " + attributes.size() + " bytes and a window at most "
                    + Window.MAX_BYTES + "; split the file");
        }
        return attributes.size();
    }
}
