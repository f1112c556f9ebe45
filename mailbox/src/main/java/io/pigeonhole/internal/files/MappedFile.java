package io.pigeonhole.internal.files;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Preamble;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One particular file, to be mapped in parts. It holds no descriptor between calls, so there is nothing to close and
 * nothing for an interrupt to break.
 */
public final class MappedFile {
    private static final int ZEROS = 64 << 10;
    private static final long RECLAIM_NANOS = 500_000_000;

    /**
     * Only the collector unmaps, so a part that is still mapped is used again. A mapping pins its inode, so the key of
     * a live one cannot name another file.
     */
    private static final Map<Object, Mapping> MAPPINGS = new HashMap<>();

    private static int pruneAt = 64;

    private final Path path;
    private final Object key;

    private MappedFile(Path path, Object key) {
        this.path = path;
        this.key = key;
    }

    /** The file that is at this path now. */
    public static MappedFile at(Path path) throws IOException {
        Host.requireWholeWords();
        return new MappedFile(
                path, Files.readAttributes(path, BasicFileAttributes.class).fileKey());
    }

    /** Whether the path still leads to this file, and the file has at least this length. */
    public boolean isInPlace(long bytes) throws IOException {
        BasicFileAttributes now = FileId.attributesOf(path);
        return now != null && key.equals(now.fileKey()) && now.size() >= bytes;
    }

    /** Refuses the file if its preamble asks for more than this release can do. */
    public void requireReadable(Preamble preamble, Region start) {
        if (!preamble.canRead(start)) {
            throw new MailboxException(path + " has " + preamble.describe(start) + "; upgrade Pigeonhole");
        }
    }

    /** Writes zeros through the file. A full file system fails here, where a store to a sparse page would crash. */
    public void allocate(long offset, long bytes) throws IOException {
        if (lacksSpace(bytes) && !reclaim(bytes)) {
            throw noSpace(bytes, null);
        }
        try {
            withChannel(Access.ZERO, offset, bytes);
        } catch (IOException e) {
            throw lacksSpace(bytes) ? noSpace(bytes, e) : e;
        }
    }

    /** Maps a part of the file, which must exist. */
    public Region map(long offset, int bytes) throws IOException {
        // An empty file may be some directory's locks, which must not be opened.
        return new Region(bytes == 0 ? ByteBuffer.allocateDirect(0) : mapping(offset, bytes));
    }

    /** Maps an allocated part and faults its pages in, so that the first lap is as fast as the next. */
    public Region load(long offset, int bytes) throws IOException {
        requireInPlace(offset + bytes);
        return new Region(mapping(offset, bytes).load());
    }

    private MappedByteBuffer mapping(long offset, int bytes) throws IOException {
        Object part = List.of(key, offset, bytes);
        synchronized (MAPPINGS) {
            Mapping known = MAPPINGS.get(part);
            MappedByteBuffer mapping = known == null ? null : known.get();
            if (mapping == null) {
                mapping = (MappedByteBuffer) withChannel(Access.MAP, offset, bytes);
                MAPPINGS.put(part, new Mapping(this, mapping));
                if (MAPPINGS.size() >= pruneAt) {
                    MAPPINGS.values().removeIf(reference -> reference.refersTo(null));
                    pruneAt = Math.max(pruneAt, 2 * MAPPINGS.size());
                }
            }
            return mapping;
        }
    }

    private boolean lacksSpace(long bytes) {
        return path.toFile().getUsableSpace() < bytes && path.toFile().getTotalSpace() > 0;
    }

    /** A deleted file keeps its space while it is mapped, so ask the collector to unmap, if there is such a file. */
    private boolean reclaim(long bytes) {
        if (!mapsDeletedFile()) {
            return false;
        }
        System.gc();
        Backoff backoff = new Backoff().begin(RECLAIM_NANOS);
        while (lacksSpace(bytes)) {
            if (!backoff.retry()) {
                return false;
            }
        }
        return true;
    }

    private static boolean mapsDeletedFile() {
        synchronized (MAPPINGS) {
            return MAPPINGS.values().stream().anyMatch(Mapping::isOfDeletedFile);
        }
    }

    /** Runs an access to its end. An interrupt closes the channel, so it is put aside and the access starts again. */
    private ByteBuffer withChannel(Access access, long offset, long bytes) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
                    requireInPlace(offset + bytes);
                    return access == Access.MAP
                            ? channel.map(MapMode.READ_WRITE, offset, bytes)
                            : zero(channel, offset, bytes);
                } catch (ClosedByInterruptException e) {
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static ByteBuffer zero(FileChannel channel, long offset, long bytes) throws IOException {
        ByteBuffer zeros = ByteBuffer.allocate(ZEROS);
        for (long done = 0; done < bytes; ) {
            done += channel.write(zeros.clear().limit((int) Math.min(ZEROS, bytes - done)), offset + done);
        }
        return zeros;
    }

    private void requireInPlace(long bytes) throws IOException {
        if (!isInPlace(bytes)) {
            throw new NoSuchFileException(path.toString(), null, Failures.REPLACED);
        }
    }

    private IOException noSpace(long bytes, @Nullable IOException cause) {
        return new IOException(
                bytes + " bytes are needed and " + path.toFile().getUsableSpace()
                        + " are free; free some space or enlarge the file system (in Docker, --shm-size)",
                cause);
    }

    private static final class Mapping extends WeakReference<MappedByteBuffer> {
        private final MappedFile file;

        Mapping(MappedFile file, MappedByteBuffer buffer) {
            super(buffer);
            this.file = file;
        }

        boolean isOfDeletedFile() {
            try {
                return !refersTo(null) && !file.isInPlace(0);
            } catch (IOException unreachable) {
                return true;
            }
        }
    }

    private enum Access {
        MAP,
        ZERO
    }
}
