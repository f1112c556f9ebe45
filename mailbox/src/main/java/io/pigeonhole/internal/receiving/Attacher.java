package io.pigeonhole.internal.receiving;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Signals;

/**
 * Decides when a dispatcher attaches the slots or cells that peers have allocated. A failure to attach is thrown once,
 * and then retried quietly while the others are served. Dispatchers extend it, which spares each poll a dependent load.
 */
public abstract class Attacher {
    /** The count of changes that has been acted on. */
    protected long changes;

    private final ReceiverAttachment<?> attachment;
    private final Signals signals;
    private boolean shortage;
    private long retryAt;

    protected Attacher(ReceiverAttachment<?> attachment, Signals signals) {
        this.attachment = attachment;
        this.signals = signals;
    }

    /** Attaches each that is allocated, and not attached yet. */
    protected abstract void attachMissing();

    /** Whether a peer has joined or left since the last {@link #attachNew}. */
    protected final boolean hasChanges() {
        return signals.changesAcquire() != changes;
    }

    protected final void attachIfDue() {
        if (hasChanges() || (shortage && System.nanoTime() - retryAt >= 0)) {
            attachNew();
        }
    }

    /** Retries at once after a failure, and throws if it fails again. */
    protected final void retryNow() {
        if (shortage) {
            shortage = false;
            attachNew();
        }
    }

    public final void attachNew() {
        long seen = signals.changesAcquire();
        attachment.checkCurrent();
        boolean reported = shortage;
        retryAt = System.nanoTime() + Backoff.PATROL_NANOS;
        shortage = true;
        changes = seen;
        try {
            attachMissing();
            shortage = false;
        } catch (MailboxException | OutOfMemoryError e) {
            if (!reported) {
                throw e;
            }
        }
    }
}
