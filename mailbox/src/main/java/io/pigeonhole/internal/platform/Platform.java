package io.pigeonhole.internal.platform;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** All that differs between operating systems. {@code Host.platform()} gives the one in use. */
public interface Platform {
    UUID NO_BOOT_ID = new UUID(0, 0);

    static Platform ofThisMachine(Path temporaryDirectory) {
        return File.separatorChar == '\\'
                ? new WindowsPlatform(temporaryDirectory)
                : new UnixPlatform(Path.of("/proc"), Path.of("/dev/shm"), temporaryDirectory);
    }

    /** Whether a waiter can sleep on a Unix-domain socket. If not, it naps. */
    boolean hasBells();

    /** Whether a file has an owner, a group and a mode. If not, its folder decides who may use it. */
    boolean hasUnixPermissions();

    /** Where this user's named mailboxes live, unless the environment says otherwise. */
    Path defaultDirectory() throws IOException;

    /** Whether a directory, and any link that leads to it, belongs to another user. */
    boolean isForeign(Path directory) throws IOException;

    /** Says why a file cannot have this name here though it could on Linux, or returns null. */
    @Nullable
    String faultOfName(String name);

    /** Changes at each boot, but a container may show its own. {@link #NO_BOOT_ID} where it is missing or hidden. */
    UUID bootId() throws IOException;

    /** Whether the file is known to lie in memory, which no reboot spares. */
    boolean isInMemory(Path file) throws IOException;

    /** Tells a file from any that takes its place, within this process. It is null if there is no such file. */
    @Nullable
    Object keyOf(Path file) throws IOException;

    /** Tells a file from a copy of it, in every process. It is always 0 where the system does not say. */
    long inodeOf(Path file) throws IOException;

    /**
     * Gives a draft its final name in one step. It may keep its old name too.
     *
     * @throws FileAlreadyExistsException if the name is taken
     */
    void putInPlace(Path draft, Path target) throws IOException;

    /** Moves a draft to the place of a file that may be mapped. */
    void replace(Path draft, Path target) throws IOException;

    /** Frees the name at once, if it is taken. The space of a file that is open or mapped may return later. */
    void delete(Path path) throws IOException;

    /** Whether a file may be cut short as it is deleted, which returns its space even while it is mapped. */
    boolean mayEmpty(Path file) throws IOException;

    /** Returns the space of deleted files that had to stay for a while. */
    void finishDeletes();
}
