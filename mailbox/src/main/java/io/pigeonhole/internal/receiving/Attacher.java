package io.pigeonhole.internal.receiving;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.protocol.Sweep;
import io.pigeonhole.protocol.Swept;
import java.io.IOException;

/**
 * Decides when a dispatcher attaches the slots or cells that peers have allocated. A failure to attach is thrown once,
 * and then retried quietly while the others are served. It also takes the sweep's part in the sleep loop.
 * Dispatchers extend it, which spares each poll a dependent load.
 *
 * @param <R> the reader of a slot or of a cell
 * @param <H> the handler
 */
public abstract class Attacher<R extends Swept<R>, H> implements Sleeper.Source<H> {
    protected final Sweep<R> sweep;

    /** The count of changes that has been acted on. */
    protected long changes;

    private final ReceiverAttachment<?> attachment;
    private final Signals signals;
    private boolean shortage;
    private long retryAt;

    protected Attacher(ReceiverAttachment<?> attachment, Signals signals) {
        this.attachment = attachment;
        this.signals = signals;
        this.sweep = new Sweep<>(attachment.flag);
    }

    /** Attaches each that is allocated, and not attached yet. */
    protected abstract void attachMissing();

    @Override
    public final boolean announceSleep() {
        return sweep.announceSleep();
    }

    /** The bit of a slot or cell that is not attached yet was lowered unseen, hence the test for changes. */
    @Override
    public final boolean trySleep() {
        return sweep.trySleep() && !hasChanges();
    }

    @Override
    public final void lookAtAll() {
        sweep.lookAtAll();
    }

    @Override
    public final Bell bindBell() throws IOException {
        return attachment.bindBell();
    }

    /** Whether a peer has joined or left since the last {@link #attachNew}. */
    private boolean hasChanges() {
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
