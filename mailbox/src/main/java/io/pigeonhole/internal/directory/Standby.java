package io.pigeonhole.internal.directory;

import io.pigeonhole.MailboxTimeoutException;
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

    /** Pauses before the next attempt at the place of this role and process, or throws if the time is up. */
    public void awaitOwner(String role, long pid) {
        if (!pause()) {
            throw new MailboxTimeoutException(files.describeOwner(role, pid) + " after " + wait);
        }
    }

    /** Pauses before the next attempt at the name of such a peer, or throws if the time is up. */
    public void awaitName(String peer) {
        if (!pause()) {
            throw new MailboxTimeoutException(
                    files + " still has a live " + peer + " named '" + name + "' after " + wait);
        }
    }

    @Override
    public void close() {
        if (shown != null) {
            shown.close();
        }
    }

    private boolean pause() {
        if (shown == null) {
            show();
        }
        return wait.pauseOn(files);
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
