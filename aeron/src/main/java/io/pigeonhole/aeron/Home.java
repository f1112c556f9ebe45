package io.pigeonhole.aeron;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.window.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.agrona.IoUtil;

/**
 * An end's own directory, beside its mailbox or topic, which one live end holds. It has the embedded driver's files, so
 * a successor clears what a dead end left. It also has a window that says how far each slot has been delivered.
 *
 * <pre>
 *   0  the id of the origin
 *   8  the id of the destination
 *  16  for each of the origin's 1,024 slots, the position of its last delivered message
 * </pre>
 */
final class Home implements AutoCloseable {
    private static final int ORIGIN = 0;
    private static final int DESTINATION = ORIGIN + Long.BYTES;
    private static final int POSITIONS = DESTINATION + Long.BYTES;
    private static final int BYTES = POSITIONS + Entries.MAX_SLOTS * Long.BYTES;

    private final Path directory;
    private final Window window;

    Home(Path beside, BridgeOptions options) {
        String end = Integer.toHexString((options.listen + " " + options.stream).hashCode());
        this.directory = beside.resolveSibling(beside.getFileName() + ".bridge-" + end);
        Path file = directory.resolve("progress");
        try {
            createPrivately(directory);
            this.window = Files.exists(file) ? Window.register(file) : Window.allocate(file, BYTES);
        } catch (MailboxBusyException e) {
            throw new MailboxBusyException("a live bridge of " + beside + " listens on " + options.listen
                    + "; close it, or listen on another port");
        } catch (IOException e) {
            throw new MailboxException("cannot create the bridge's directory " + directory + ": " + e, e);
        }
    }

    Path driverDirectory() {
        return directory.resolve("aeron");
    }

    /** Forgets the positions, unless they are of these two. */
    void resume(long origin, long destination) {
        if (window.getLongAcquire(ORIGIN) != origin || window.getLongAcquire(DESTINATION) != destination) {
            window.put(POSITIONS, new long[Entries.MAX_SLOTS], 0, Entries.MAX_SLOTS);
            window.putLongRelease(ORIGIN, origin);
            window.putLongRelease(DESTINATION, destination);
        }
    }

    boolean isDelivered(int slot, long position) {
        return position != 0 && position <= window.getLongAcquire(offsetOf(slot));
    }

    void markDelivered(int slot, long position) {
        window.putLongRelease(offsetOf(slot), position);
    }

    /** The directory stays if it has positions for a successor. */
    @Override
    public void close() {
        if (!window.isClosed() && window.getLongAcquire(DESTINATION) == 0) {
            IoUtil.delete(directory.toFile(), true);
        }
        window.close();
    }

    /** Whoever may write the driver's files can send through it. */
    private static void createPrivately(Path directory) throws IOException {
        Files.createDirectories(directory);
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static long offsetOf(int slot) {
        return POSITIONS + (long) slot * Long.BYTES;
    }
}
