package io.pigeonhole.internal.directory;

import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.FileGeometry;
import io.pigeonhole.layout.LockBytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A directory as an onlooker has it, who must store nothing.
 *
 * @param isFromEarlierBoot if so, only the header can be trusted
 * @param locks null in a copy that came without the file, and so has no peers
 */
public record Inspection<G extends FileGeometry>(
        DataFile<G> data,
        boolean isFromEarlierBoot,
        @Nullable LockFile locks) implements AutoCloseable {
    /** Whether the role's owner of this published epoch is alive. */
    public boolean isAlive(int role, long epoch) throws IOException {
        return locks != null && !isFromEarlierBoot && epoch != 0 && locks.isLocked(LockBytes.alive(role, epoch), 1);
    }

    @Override
    public void close() {
        if (locks != null) {
            locks.close();
        }
    }
}
