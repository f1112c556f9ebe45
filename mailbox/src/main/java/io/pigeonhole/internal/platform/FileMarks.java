package io.pigeonhole.internal.platform;

import static java.nio.file.StandardOpenOption.READ;

import io.pigeonhole.layout.LockBytes;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tells a file from its replacement on Windows, where {@code fileKey()} is null and a new file inherits the creation
 * time of the last one of its name.
 *
 * <p>The JDK does know which file a channel has open, and refuses two overlapping locks on one file. So each file is
 * marked with a shared lock on a random byte, and a path still leads to that file if the byte cannot be locked again
 * through it. The collector closes the channel of a mark that nobody holds.
 */
final class FileMarks {
    /** Past the end of any file, and past every byte that has a meaning in a file of locks. */
    private static final long FIRST_BYTE = LockBytes.USERS + LockBytes.USER_BYTES;

    private final Map<Path, WeakReference<FileLock>> latest = new HashMap<>();

    /** The same object for as long as the same file is at this path, or null if none is. */
    synchronized @Nullable Object of(Path file) throws IOException {
        try {
            Path real = file.toRealPath();
            WeakReference<FileLock> reference = latest.get(real);
            FileLock known = reference == null ? null : reference.get();
            return known != null && isOn(real, known) ? known : mark(real);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static boolean isOn(Path file, FileLock mark) throws IOException {
        try (FileChannel channel = FileChannel.open(file, READ);
                FileLock unused = channel.tryLock(mark.position(), 1, true)) {
            return false;
        } catch (OverlappingFileLockException sameFile) {
            return true;
        }
    }

    private FileLock mark(Path file) throws IOException {
        latest.values().removeIf(reference -> reference.refersTo(null));
        FileLock mark = null;
        FileChannel channel = FileChannel.open(file, READ);
        try {
            mark = channel.tryLock(ThreadLocalRandom.current().nextLong(FIRST_BYTE, Long.MAX_VALUE), 1, true);
            if (mark == null) {
                throw new IOException("another program has locked all of " + file + "; close it there");
            }
            latest.put(file, new WeakReference<>(mark));
            return mark;
        } finally {
            if (mark == null) {
                channel.close();
            }
        }
    }
}
