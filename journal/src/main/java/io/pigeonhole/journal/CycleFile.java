package io.pigeonhole.journal;

import io.pigeonhole.MailboxException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.core.Jvm;
import net.openhft.posix.PosixAPI;

/**
 * The queue's current file, as the disk sees it. Chronicle writes into a mapping of a sparse file, where a full disk
 * can kill the JVM. This takes the disk space ahead of Chronicle, which turns that into an error.
 */
final class CycleFile implements AutoCloseable {
    /** More than Chronicle's header or one of its indexes takes. */
    private static final int MARGIN = 256 << 10;

    /** The steps start small, so that a short journal takes little room. */
    private static final int MIN_STEP = 32 << 10;

    /** They grow to a huge page, the most for which one fault in a mapping asks the disk. */
    private static final int MAX_STEP = 2 << 20;

    /**
     * The first steps are written as zeros, to clear any excerpt that a dead recorder left half written: Chronicle would
     * take its bytes for entries of a new index. The steps behind these are all of the largest size.
     */
    private static final int ZEROED = Excerpt.MAX_PAYLOAD + MAX_STEP;

    private static final byte[] ZEROS = new byte[MAX_STEP];

    /** Where there is no {@code fallocate}, Chronicle has a stand-in that accepts anything, even a bad descriptor. */
    private static final boolean HAS_FALLOCATE = PosixAPI.posix().fallocate(-1, 0, 0, 1) != 0;

    private final Path directory;
    private final RandomAccessFile file;
    private final long zerosUntil;
    private long reserved;
    private boolean isListed;

    /** Takes over a file whose excerpts end at this offset. */
    CycleFile(Path directory, File path, long end) throws IOException {
        this.directory = directory;
        this.file = new RandomAccessFile(path, "rw");
        this.zerosUntil = end + ZEROED;
        this.reserved = end;
        try {
            byte[] header = new byte[(int) Math.min(end, MARGIN)]; // its empty indexes may be holes
            file.readFully(header);
            file.seek(0);
            file.write(header);
        } catch (IOException e) {
            file.close();
            throw full(directory, e);
        }
    }

    /** Fails unless Chronicle has room to begin a file, which nothing can reserve for it. */
    static void checkRoom(Path directory) throws IOException {
        long free = Files.getFileStore(directory).getUsableSpace();
        if (free < 4L * MARGIN) {
            throw full(directory, new IOException("only " + free + " bytes are free"));
        }
    }

    /** Gives disk space to everything up to this offset, and to the index that may follow. */
    void reserve(long end) {
        try {
            while (reserved < end + MARGIN) {
                int step = (int) Math.min(MAX_STEP, Math.max(MIN_STEP, Long.highestOneBit(reserved) / 8));
                int bytes = step - (int) (reserved % step);
                if (reserved < zerosUntil || !allocateStep()) {
                    file.seek(reserved);
                    file.write(ZEROS, 0, bytes);
                }
                reserved += bytes;
            }
        } catch (IOException e) {
            throw full(directory, e);
        }
    }

    /** Forces the file to disk, with what was written through a mapping, and all that is needed to find it. */
    void sync() throws IOException {
        file.getFD().sync();
        if (!isListed) {
            force(directory.resolve(Queues.METADATA));
            force(directory);
            force(directory.resolve(".."));
            isListed = true;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    /** Much cheaper than writing zeros. If it fails, the zeros either do the job or give the reason. */
    private boolean allocateStep() throws IOException {
        return HAS_FALLOCATE
                && PosixAPI.posix().fallocate(Jvm.getValue(file.getFD(), "fd"), 0, reserved, MAX_STEP) == 0;
    }

    private static void force(Path path) throws IOException {
        boolean interrupted = Thread.interrupted(); // or the channel would refuse
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        } catch (AccessDeniedException e) {
            // Windows opens no directory, and others none that this user may not list.
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static MailboxException full(Path directory, IOException cause) {
        return new MailboxException(
                "the journal " + directory + " has no room on its disk (" + cause.getMessage()
                        + "); free some space, and record again: the messages wait where they are",
                cause);
    }
}
