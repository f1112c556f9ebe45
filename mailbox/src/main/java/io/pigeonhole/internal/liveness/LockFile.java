package io.pigeonhole.internal.liveness;

import static io.pigeonhole.layout.LockBytes.USERS;
import static io.pigeonhole.layout.LockBytes.USER_BYTES;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.files.MappedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A file of byte-range locks, which the kernel releases when their process dies.
 *
 * <p>Closing any descriptor of a file drops all of the process's locks on it. So each file is opened once, with a count
 * of references, and joins the {@link SpareChannels} if another class loader is still using the file. Only
 * {@code tryLock} and {@code release} touch the channel: no interrupt can close it.
 *
 * <p>Bytes from {@code LockBytes.USERS} up are this class's own.
 */
public final class LockFile implements AutoCloseable {
    /** String literals are interned, so this is one monitor for every class loader. Its text must never change. */
    private static final Object JVM = "Pigeonhole lock files";

    private static final Map<Object, LockFile> OPEN = new HashMap<>();

    private final Object key;

    /** The key, and whether the channel is writable. */
    private final Object use;

    private final FileChannel channel;
    private @Nullable FileLock inUse;
    private int references;

    private LockFile(Path path, Object key, boolean writable) throws IOException {
        this.key = key;
        this.use = List.of(key, writable);
        CollectorRoot.hold(true);
        OPEN.put(use, this); // first: a channel that a lack of heap left to the collector would drop locks
        FileChannel opened = null;
        try {
            opened = SpareChannels.exist() ? SpareChannels.take(use) : null;
            opened = opened != null ? opened : FileChannel.open(path, READ, writable ? WRITE : READ);
        } finally {
            if (opened == null) {
                forget();
            }
        }
        this.channel = opened;
    }

    /**
     * Opens an existing file. Each call is matched by one {@link #close}.
     *
     * @throws NoSuchFileException if the file is missing, or is being deleted
     */
    public static LockFile open(Path path) throws IOException {
        return open(path, true);
    }

    /** As {@link #open(Path)}, for {@link #isLocked} alone, which needs no more than read permission. */
    public static LockFile openToProbe(Path path) throws IOException {
        return open(path, Files.isWritable(path)); // where it can, it shares this process's one channel
    }

    private static LockFile open(Path path, boolean writable) throws IOException {
        synchronized (JVM) {
            Object key = FileId.keyOf(path);
            if (key == null) {
                throw new NoSuchFileException(path.toString());
            }
            LockFile known = OPEN.get(List.of(key, writable));
            try (LockFile file = known != null ? known : new LockFile(path, key, writable)) {
                file.references++;
                if (file.inUse == null) {
                    file.startUsing();
                }
                if (file.inUse == null || !file.isAt(path)) {
                    throw new NoSuchFileException(path.toString(), null, "being deleted");
                }
                file.references++; // the caller's
                return file;
            }
        }
    }

    /** Creates an empty file unless it exists, and opens it. */
    public static LockFile openOrCreate(Path path) throws IOException {
        synchronized (JVM) { // creating closes a descriptor
            try {
                FileAccess.createPrivateFile(path);
            } catch (FileAlreadyExistsException expected) {
                // someone else came first
            }
            return open(path);
        }
    }

    /** Whether the path is free or holds an empty file. Anything else is a stranger, and must be left alone. */
    public static boolean mayBeAt(Path path) throws IOException {
        BasicFileAttributes attributes = FileId.attributesOf(path, NOFOLLOW_LINKS);
        return attributes == null || (attributes.isRegularFile() && attributes.size() == 0);
    }

    /** Whether a path leads to this very file. */
    public boolean isAt(Path path) throws IOException {
        return key.equals(FileId.keyOf(path));
    }

    /** Takes one byte, or returns null if anybody holds it, in this process or another. */
    public @Nullable Lock tryLock(long position) throws IOException {
        synchronized (JVM) {
            Lock taken = new Lock(); // first, so that a lack of heap cannot strand the byte
            taken.lock = tryLock(position, 1, false);
            if (taken.lock == null) {
                return null;
            }
            references++;
            return taken;
        }
    }

    /** Whether anybody has taken one of these bytes. For a moment the probe keeps others from taking them. */
    public boolean isLocked(long position, long bytes) throws IOException {
        synchronized (JVM) {
            try (FileLock probe = tryLock(position, bytes, true)) {
                return probe == null;
            }
        }
    }

    /** Deletes these files in order if nobody else has the lock file open, and keeps others out meanwhile. */
    public boolean deleteIfUnused(Iterable<Path> files) throws IOException {
        return deleteIfUnused(files, null);
    }

    /** As {@link #deleteIfUnused(Iterable)}, and returns the memory of one of them, which only users of this file touch. */
    public boolean deleteIfUnused(Iterable<Path> files, @Nullable Path toEmpty) throws IOException {
        synchronized (JVM) {
            if (references > 1) {
                return false;
            }
            stopUsing();
            try (FileLock all = tryLock(USERS, USER_BYTES, false)) {
                if (all == null) {
                    startUsing();
                    return false;
                }
                for (Path file : files) {
                    if (file.equals(toEmpty)) {
                        MappedFile.deleteAndEmpty(file);
                    } else {
                        Host.platform().delete(file);
                    }
                }
                return true;
            }
        }
    }

    /** Drops one reference. Locks that are still held keep the file open. */
    @Override
    public void close() {
        synchronized (JVM) {
            try {
                if (--references == 0) {
                    giveUpChannel();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void giveUpChannel() throws IOException {
        stopUsing();
        if (isUsedElsewhereInJvm()) {
            if (SpareChannels.canAdd()) { // or it stays here, for this loader's next open
                SpareChannels.add(use, channel);
                forget();
            }
            return;
        }
        forget();
        channel.close();
        if (SpareChannels.exist()) {
            SpareChannels.close(List.of(key, true));
            SpareChannels.close(List.of(key, false));
        }
    }

    private void forget() {
        OPEN.remove(use);
        CollectorRoot.hold(!OPEN.isEmpty());
    }

    /** Shared locks of different processes get along, but the JDK refuses any overlap within one JVM. */
    private boolean isUsedElsewhereInJvm() throws IOException {
        try (FileLock unused = channel.tryLock(USERS, USER_BYTES, true)) {
            return false;
        } catch (OverlappingFileLockException e) {
            return true;
        }
    }

    private void startUsing() throws IOException {
        inUse = tryLock(USERS + ThreadLocalRandom.current().nextLong(USER_BYTES), 1, true);
    }

    private void stopUsing() throws IOException {
        if (inUse != null) {
            inUse.release();
            inUse = null;
        }
    }

    private @Nullable FileLock tryLock(long position, long bytes, boolean shared) throws IOException {
        try {
            return channel.tryLock(position, bytes, shared);
        } catch (OverlappingFileLockException e) {
            return null;
        }
    }

    /** One held byte. */
    public final class Lock implements AutoCloseable {
        private @Nullable FileLock lock;

        private Lock() {}

        @Override
        public void close() {
            synchronized (JVM) {
                if (lock != null && lock.isValid()) {
                    try {
                        lock.release();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                    LockFile.this.close();
                }
            }
        }
    }
}
