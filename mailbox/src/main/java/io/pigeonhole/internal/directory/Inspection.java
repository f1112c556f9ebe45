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

    /** How many stand by for role 0. */
    public int ownerStandbys() throws IOException {
        return standbys(LockBytes.OWNER_NAME);
    }

    /** How many stand by for a peer's name. Nobody does for an unnamed peer. */
    public int nameStandbys(String name) throws IOException {
        return name.isEmpty() ? 0 : standbys(name);
    }

    private int standbys(String name) throws IOException {
        long first = LockBytes.standbys(name);
        int count = 0;
        if (locks != null && locks.isLocked(first, LockBytes.STANDBY_BYTES)) {
            for (int i = 0; i < LockBytes.STANDBY_BYTES; i++) {
                count += locks.isLocked(first + i, 1) ? 1 : 0;
            }
        }
        return count;
    }

    @Override
    public void close() {
        if (locks != null) {
            locks.close();
        }
    }
}
