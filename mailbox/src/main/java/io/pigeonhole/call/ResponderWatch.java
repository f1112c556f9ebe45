package io.pigeonhole.call;

import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.waiting.Backoff;

/**
 * Tells a waiting caller that the responder has died. A caller hears of each death once, and not of one before it
 * joined: its other calls wait for a new responder, so that processes may start in any order.
 */
final class ResponderWatch {
    /** Less than the sleep loop's period, so that none of its looks is skipped. */
    private static final long PERIOD_NANOS = Backoff.PATROL_NANOS * 3 / 4;

    private final ServiceFiles files;
    private long lookAt = System.nanoTime();
    private long watchedCall;
    private long suspected;
    private long reported;

    ResponderWatch(ServiceFiles files) {
        this.files = files;
        hasJustDied();
    }

    /**
     * Whether this call should give up. The lock is probed only for a call that has lasted a whole period, and a
     * standby is given one more to take over.
     */
    boolean look(long call) {
        long now = System.nanoTime();
        if (now - lookAt < 0) {
            return false;
        }
        lookAt = now + PERIOD_NANOS;
        long epoch = files.signals.receiverEpochAcquire();
        if (watchedCall != call) {
            watchedCall = call;
        } else if (epoch == suspected) {
            return hasJustDied();
        } else if (epoch != reported && !files.isResponderAlive(epoch)) {
            suspected = epoch;
        }
        return false;
    }

    /** Whether the last responder is dead, and this caller hears of that for the first time. */
    boolean hasJustDied() {
        long epoch = files.signals.receiverEpochAcquire();
        if (epoch == reported || files.isResponderAlive(epoch)) {
            return false;
        }
        reported = epoch;
        return true;
    }

    boolean hasResponder() {
        return files.isResponderAlive(files.signals.receiverEpochAcquire());
    }
}
