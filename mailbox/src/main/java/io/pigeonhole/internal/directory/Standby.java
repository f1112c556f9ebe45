package io.pigeonhole.internal.directory;

import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.LockBytes;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A wait for a place that a live peer holds. From its first pause it holds a lock, so that onlookers can count it. */
public final class Standby implements AutoCloseable {
    private final OpenDirectory files;
    private final String name;
    private final Backoff wait;
    private LockFile.@Nullable Lock shown;

    private Standby(OpenDirectory files, String name, Duration timeout) {
        this.files = files;
        this.name = name;
        this.wait = new Backoff().begin(timeout);
    }

    /** Begins to wait for the place of the receiver, the responder or the publisher. */
    public static Standby forOwner(OpenDirectory files, Duration timeout) {
        return new Standby(files, LockBytes.OWNER_NAME, timeout);
    }

    /** Begins to wait for a sender's or a subscriber's name. */
    public static Standby forName(OpenDirectory files, String name, Duration timeout) {
        return new Standby(files, name, timeout);
    }

    /** Pauses before the next attempt, or returns false if the time is up. */
    public boolean pause() {
        if (shown == null) {
            show();
        }
        return wait.pauseOn(files);
    }

    @Override
    public void close() {
        if (shown != null) {
            shown.close();
        }
    }

    /** The timeout, for an error's text. */
    @Override
    public String toString() {
        return wait.toString();
    }

    /** An onlooker's probe may be in the way, so each pause tries again. */
    private void show() {
        long first = LockBytes.standbys(name);
        try {
            for (int i = 0; i < LockBytes.STANDBY_BYTES && shown == null; i++) {
                shown = files.locks.tryLock(first + i);
            }
        } catch (IOException ignored) {
            // It waits unseen. If the files have been closed meanwhile, its next attempt says so.
        }
    }
}
