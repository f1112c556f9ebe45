package io.pigeonhole.internal.window;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;

/** A window's data file, and the files beside it. A stranger in the place of the state or the locks is never changed. */
final class WindowFiles {
    private static final String STATE = ".window-state";
    private static final String LOCKS = ".window-locks";
    private static final String DRAFT = ".window-draft";

    final Path data;
    final Path state;
    final Path locks;
    final Path draft;

    WindowFiles(Path data) {
        if (data.getFileName() == null) {
            throw new MailboxException(data + " is a directory; give the path of a file");
        }
        String name = data.getFileName().toString();
        if (name.endsWith(STATE) || name.endsWith(LOCKS) || name.endsWith(DRAFT)) {
            throw new MailboxException(data + " has a name that windows keep for their own files; give the data file");
        }
        this.data = data;
        this.state = data.resolveSibling(name + STATE);
        this.locks = data.resolveSibling(name + LOCKS);
        this.draft = data.resolveSibling(name + DRAFT);
    }

    /**
     * Follows symbolic links, so that every path to a file leads to the same owner.
     *
     * @throws NoSuchFileException if the directory is missing
     */
    static WindowFiles resolve(Path path) throws IOException {
        try {
            return new WindowFiles(path.toRealPath());
        } catch (NoSuchFileException e) {
            Path directory = path.toAbsolutePath().resolveSibling(".").toRealPath();
            return new WindowFiles(directory.resolve(path.getFileName()));
        }
    }

    static boolean isBesideState(Path data) {
        return Files.exists(data.resolveSibling(data.getFileName() + STATE), NOFOLLOW_LINKS);
    }

    void checkLocks() throws IOException {
        if (!LockFile.mayBeAt(locks)) {
            throw stranger(locks);
        }
    }

    /** False if there is none, or only the empty or zeroed file that a crash during its creation leaves. */
    boolean hasState() throws IOException {
        long size = sizeOf(state);
        return size > 0
                && (size != WindowState.BYTES
                        || !Arrays.equals(Files.readAllBytes(state), new byte[WindowState.BYTES]));
    }

    /** Writes through the file, so that a full file system is an error and not a crash. The caller is the owner. */
    void createState() throws IOException {
        if (!Files.exists(state)) {
            FileAccess.createPrivateFile(state);
        }
        ByteBuffer page = ByteBuffer.allocate(WindowState.BYTES);
        WindowState.PREAMBLE.write(page);
        try (RandomAccessFile file = new RandomAccessFile(state.toFile(), "rw")) {
            file.write(page.array());
        }
    }

    WindowState mapState() throws IOException {
        return mapState(true);
    }

    WindowState mapStateForReading() throws IOException {
        return mapState(false);
    }

    private WindowState mapState(boolean writable) throws IOException {
        if (sizeOf(state) < WindowState.BYTES) {
            throw stranger(state);
        }
        MappedFile file = writable ? MappedFile.at(state) : MappedFile.forReading(state);
        Region page = file.map(0, WindowState.BYTES);
        if (!WindowState.PREAMBLE.hasMagic(page)) {
            throw stranger(state);
        }
        file.requireReadable(WindowState.PREAMBLE, page);
        return new WindowState(page);
    }

    /** A group that may write the data may use the window. */
    void shareLikeData() throws IOException {
        FileAccess.shareLike(data, state, locks);
    }

    /** The locks go last: whoever creates that file anew is the next owner. */
    void deleteAllButData() throws IOException {
        Host.platform().delete(draft);
        Host.platform().delete(state);
        Host.platform().delete(locks);
    }

    /** The size of one of the files beside the data, or -1 if it is missing. */
    private long sizeOf(Path file) throws IOException {
        BasicFileAttributes attributes = FileId.attributesOf(file, NOFOLLOW_LINKS);
        if (attributes != null && !attributes.isRegularFile()) {
            throw stranger(file);
        }
        return attributes == null ? -1 : attributes.size();
    }

    private MailboxException stranger(Path file) {
        return new MailboxException(file + " is damaged, or is not a window's; move it away and register " + data
                + " again, which keeps its contents");
    }
}
