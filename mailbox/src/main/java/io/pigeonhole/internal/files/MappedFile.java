package io.pigeonhole.internal.files;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Preamble;
import io.pigeonhole.layout.Region;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One particular file, to be mapped in parts. It holds no descriptor between calls, so there is nothing to close and
 * nothing for an interrupt to break.
 */
public final class MappedFile {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final long RECLAIM_NANOS = 500_000_000;

    /** Openers read a file's header before they lock, so this much is never cut off. */
    private static final int FIRST_PAGE = 4096;

    private final Path path;
    private final Object key;
    private final boolean writable;

    private MappedFile(Path path, boolean writable) throws IOException {
        Host.requireWholeWords();
        this.path = path;
        Object found = FileId.keyOf(path);
        if (found == null) {
            throw new NoSuchFileException(path.toString());
        }
        this.key = found;
        this.writable = writable;
    }

    /** The file that is at this path now. */
    public static MappedFile at(Path path) throws IOException {
        return new MappedFile(path, true);
    }

    /** As {@link #at}, with no more than read permission. Nothing may be stored in its mappings. */
    public static MappedFile forReading(Path path) throws IOException {
        return new MappedFile(path, false);
    }

    /**
     * Deletes a file that nobody uses, and returns its memory even if it is still mapped. Growing it again makes a stray
     * access find zeros, where it would otherwise crash.
     */
    public static void deleteAndEmpty(Path path) throws IOException {
        long size = path.toFile().length();
        if (size <= FIRST_PAGE || !Host.platform().mayEmpty(path)) {
            Host.platform().delete(path);
            return;
        }
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            Host.platform().delete(path);
            file.setLength(FIRST_PAGE);
            file.setLength(size);
        }
    }

    /** Whether the path still leads to this file, and the file has at least this length. */
    public boolean isInPlace(long bytes) throws IOException {
        BasicFileAttributes now = FileId.attributesOf(path);
        if (now == null || now.size() < bytes) {
            return false;
        }
        return key.equals(now.fileKey()) || key.equals(FileId.keyOf(path)); // the first saves a system call
    }

    /** Refuses the file if its preamble asks for more than this release can do. */
    public void requireReadable(Preamble preamble, Region start) {
        if (!preamble.canRead(start)) {
            throw new MailboxException(path + " has " + preamble.describe(start) + "; upgrade Pigeonhole");
        }
    }

    /** Writes zeros through the file. A full file system fails here, where a store to a sparse page would crash. */
    public void allocate(long offset, long bytes) throws IOException {
        requireSpace(bytes);
        write(Access.ZERO, offset, bytes);
    }

    /** Throws unless the file system has so many bytes free. */
    public void requireSpace(long bytes) throws IOException {
        if (lacksSpace(bytes) && !reclaim(bytes)) {
            throw noSpace(bytes, null);
        }
    }

    /** As {@link #allocate}, but keeps the contents: for a copy, which may have holes. Nobody may store meanwhile. */
    public void fillHoles(long offset, long bytes) throws IOException {
        write(Access.REWRITE, offset, bytes);
    }

    /** Maps a part of the file, which must exist. */
    public Region map(long offset, int bytes) throws IOException {
        // An empty file may be some directory's locks, which must not be opened.
        ByteBuffer buffer = bytes == 0 ? ByteBuffer.allocateDirect(0) : mapping(offset, bytes);
        return writable ? new Region(buffer) : Region.forReading(buffer);
    }

    /** Maps an allocated part and faults its pages in, so that the first lap is as fast as the next. */
    public Region load(long offset, int bytes) throws IOException {
        requireInPlace(offset + bytes);
        return new Region(mapping(offset, bytes).load());
    }

    private MappedByteBuffer mapping(long offset, int bytes) throws IOException {
        Object part = List.of(key, offset, bytes, writable);
        MappedByteBuffer mapping = Mappings.find(part);
        if (mapping == null) {
            Mappings.makeRoom();
            mapping = (MappedByteBuffer) withChannel(Access.MAP, offset, bytes);
            Mappings.add(part, this, mapping);
        }
        return mapping;
    }

    private void write(Access access, long offset, long bytes) throws IOException {
        try {
            withChannel(access, offset, bytes);
        } catch (IOException e) {
            throw lacksSpace(bytes) && !(e instanceof FileSystemException) ? noSpace(bytes, e) : e;
        }
    }

    private boolean lacksSpace(long bytes) {
        return path.toFile().getUsableSpace() < bytes && path.toFile().getTotalSpace() > 0;
    }

    /** A deleted file keeps its space while it is mapped, so ask the collector to unmap, if there is such a file. */
    private boolean reclaim(long bytes) {
        if (!Mappings.includeDeletedFile()) {
            return false;
        }
        System.gc();
        Backoff backoff = new Backoff().begin(RECLAIM_NANOS);
        while (lacksSpace(bytes)) {
            if (!backoff.retry()) {
                return false;
            }
            Host.platform().finishDeletes();
        }
        return true;
    }

    /** Runs an access to its end. An interrupt closes the channel, so it is put aside and the access starts again. */
    private ByteBuffer withChannel(Access access, long offset, long bytes) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            while (true) {
                try (FileChannel channel = FileChannel.open(path, READ, writable ? WRITE : READ)) {
                    requireInPlace(offset + bytes);
                    return access == Access.MAP
                            ? channel.map(writable ? MapMode.READ_WRITE : MapMode.READ_ONLY, offset, bytes)
                            : writeChunks(channel, access, offset, offset + bytes);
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

    private static ByteBuffer writeChunks(FileChannel channel, Access access, long from, long to) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES);
        for (long at = from; at < to; at += channel.write(chunk, at)) {
            chunk.clear().limit((int) Math.min(CHUNK_BYTES, to - at));
            if (access == Access.REWRITE) {
                if (channel.read(chunk, at) < 0) {
                    throw new EOFException("the file was truncated");
                }
                chunk.flip();
            }
        }
        return chunk;
    }

    public void requireInPlace(long bytes) throws IOException {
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

    private enum Access {
        MAP,
        ZERO,
        REWRITE
    }
}
