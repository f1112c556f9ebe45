package io.pigeonhole.internal.window;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.WindowState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A window as an onlooker finds it, who creates and writes nothing.
 *
 * @param hasOwner whether a live process has it registered
 * @param isAllocated whether its latest owner created this very file
 */
public record WindowInspection(long byteSize, boolean hasOwner, boolean isAllocated) {
    /** Whether the path leads to a regular file that has a window's state beside it, however damaged. */
    public static boolean exists(Path path) throws IOException {
        return Files.isRegularFile(path) && WindowFiles.isBesideState(path.toRealPath());
    }

    public static WindowInspection of(Path path) throws IOException {
        if (!exists(path)) {
            throw new MailboxException("there is no window at " + path);
        }
        WindowFiles files = WindowFiles.resolve(path);
        long byteSize = Files.size(files.data);
        if (!files.hasState()) {
            return new WindowInspection(byteSize, false, false);
        }
        WindowState state = files.mapStateForReading();
        return new WindowInspection(
                byteSize,
                isAlive(state.liveIdAcquire(), files),
                state.describes(byteSize, FileId.inodeOf(files.data)) && !state.isRegistered());
    }

    private static boolean isAlive(long id, WindowFiles files) throws IOException {
        if (id == WindowState.REVOKED || !Files.exists(files.locks)) {
            return false;
        }
        files.checkLocks();
        try (LockFile locks = LockFile.openToProbe(files.locks)) {
            return locks.isLocked(WindowState.aliveByte(id), 1);
        }
    }
}
