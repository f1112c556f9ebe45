package io.pigeonhole.internal.directory;

import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.platform.Platform;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.LockBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Judges whether a file may have been through a reboot. After a power cut a disk holds any mixture of old and new pages,
 * so such a file cannot be used. But containers show boot ids of their own, or none, so it is never thrown away.
 */
final class Reboots {
    private Reboots() {}

    static boolean mayHaveSeen(Directory<?, ?> directory, Header header, @Nullable LockFile lockFile)
            throws IOException {
        UUID then = header.bootId();
        UUID now = Host.platform().bootId();
        if (then.equals(now) || Host.platform().isInMemory(directory.file)) {
            return false;
        }
        if (lockFile == null) {
            return true;
        }
        boolean hidden = then.equals(Platform.NO_BOOT_ID) || now.equals(Platform.NO_BOOT_ID);
        return !(hidden
                        && header.locksInode() == FileId.inodeOf(directory.locks)
                        && Host.isNewerThanBoot(directory.locks))
                && !lockFile.isLocked(LockBytes.OWNERS, LockBytes.ROLES);
    }

    /** Gives the file a second name, under which it outlasts its replacement, and logs a warning. */
    static void keep(Directory<?, ?> directory, Path kept) throws IOException {
        if (!Files.exists(kept)) {
            Files.createLink(kept, directory.file);
        } else if (!Files.isSameFile(kept, directory.file)) {
            keep(directory, kept.resolveSibling(kept.getFileName() + "0"));
            return;
        }
        System.getLogger("io.pigeonhole")
                .log(
                        System.Logger.Level.WARNING,
                        directory.path
                                + " has another boot id and is not in memory, so it may date from before a reboot,"
                                + " and starts empty. Its old file is kept as " + kept
                                + "; to read that, copy it into a"
                                + " new directory in /dev/shm under the name " + directory.kind.fileName);
    }
}
