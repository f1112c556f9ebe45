package io.pigeonhole.internal.liveness;

import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A role that one process has at a time, held by two bytes of a {@link LockFile}. The owner byte keeps rivals out. The
 * alive byte belongs to one epoch, and is the only one that others probe. Nobody will lock it again, so a probe neither
 * delays a newcomer nor makes a dead owner look alive.
 */
public final class OwnerLock implements AutoCloseable {
    /** Stays open for as long as this is held. */
    public final LockFile file;

    private LockFile.@Nullable Lock owner;
    private LockFile.@Nullable Lock alive;

    private OwnerLock(LockFile file) {
        this.file = file;
    }

    /** Returns null if the role has a live owner. */
    public static @Nullable OwnerLock tryTake(LockFile file, long ownerByte) throws IOException {
        OwnerLock taken = new OwnerLock(file); // first, so that a lack of heap cannot strand the byte
        taken.owner = file.tryLock(ownerByte);
        return taken.owner == null ? null : taken;
    }

    /** As {@link #tryTake(LockFile, long)}, in a file that is created if missing, and that an owner may be deleting. */
    public static @Nullable OwnerLock tryTake(Path path, long ownerByte) throws IOException {
        Backoff backoff = Backoff.forRace();
        while (true) {
            try (LockFile file = LockFile.openOrCreate(path)) {
                OwnerLock lock = tryTake(file, ownerByte);
                if (lock != null) {
                    lock.closeUnlessAt(path);
                }
                return lock;
            } catch (NoSuchFileException e) {
                if (!backoff.retry()) {
                    throw e;
                }
            }
        }
    }

    /** Takes the alive byte of an epoch, which may then be published. Returns false if a stranger holds it. */
    public boolean tryBeginEpoch(long aliveByte) throws IOException {
        alive = file.tryLock(aliveByte);
        return alive != null;
    }

    /** Ends the epoch, and then makes way for the next owner. It may be called more than once. */
    @Override
    public void close() {
        try (LockFile.Lock unused = owner) {
            if (alive != null) {
                alive.close();
            }
        }
    }

    private void closeUnlessAt(Path path) throws IOException {
        try {
            if (!file.isAt(path)) {
                throw new NoSuchFileException(path.toString());
            }
        } catch (IOException | RuntimeException | Error e) {
            close();
            throw e;
        }
    }
}
