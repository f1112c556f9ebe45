package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotReader;
import io.pigeonhole.protocol.Sweep;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a handler on the messages that a sweep finds, and attaches slots as senders allocate them. */
final class Dispatcher implements Sleeper.Source<MessageHandler> {
    /** The most that one poll takes from one slot. */
    static final int BATCH = 256;

    private static final String LIFETIME = "a message is valid only inside its handler";

    final ReceiverAttachment<MailboxFiles> attachment;
    private final CloseGuard guard;
    private final Signals signals;
    private final Sweep<SlotReader> sweep;
    private final boolean manualCommit;
    private final @Nullable SenderTracker tracker;
    private final @Nullable Message[] messages;
    private long changes;
    private boolean deferred;
    private @Nullable SlotReader failed;
    private long failedPosition;

    Dispatcher(ReceiverAttachment<MailboxFiles> attachment, CloseGuard guard, ReceiverOptions options) {
        this.attachment = attachment;
        this.guard = guard;
        this.sweep = new Sweep<>(attachment.flag);
        this.signals = attachment.files.signals;
        this.manualCommit = options.manualCommit;
        this.tracker = options.listener == null ? null : new SenderTracker(attachment.files, options.listener);
        this.messages = new Message[attachment.files.geometry.senders()];
        attachNewSlots();
        if (tracker != null) {
            tracker.forgetTheDeparted();
        }
    }

    int poll(MessageHandler handler, int limit) {
        SlotReader reader = (tracker == null && limit > 0) ? sweep.beginShort(changes) : null;
        if (reader == null) {
            return pollAll(handler, limit);
        }
        Message message = messageOf(reader); // before the look, as all that follows it delays a reply
        int batch = Math.min(BATCH, limit);
        if (reader.next()) {
            return deliver(reader, message, handler, batch);
        }
        reader.tidy();
        return 0;
    }

    private int pollAll(MessageHandler handler, int limit) {
        if (hasChanges()) {
            attachNewSlots();
        }
        if (tracker != null) {
            tracker.update(changes); // first, so that a handler that keeps throwing hides no event
        }
        SlotReader last = sweep.begin();
        if (last == null || limit == 0 || guard.isClosed()) {
            return 0;
        }
        int handled = 0;
        SlotReader reader = last;
        do {
            reader = sweep.after(reader);
            if (reader.next()) {
                sweep.serve(reader);
                handled += deliver(reader, messageOf(reader), handler, Math.min(BATCH, limit - handled));
            } else {
                reader.tidy();
            }
        } while (reader != last && handled < limit && !guard.isClosed());
        return handled;
    }

    @Override
    public int poll(MessageHandler handler) {
        deferred = false;
        int handled = poll(handler, Integer.MAX_VALUE);
        if (handled == 0) {
            guard.checkOpen();
        }
        return handled == 0 && deferred ? GIVE_UP : handled;
    }

    @Override
    public boolean announceSleep() {
        return sweep.announceSleep();
    }

    /** The bit of a slot that is not attached yet was lowered with no look at it, hence the test for changes. */
    @Override
    public boolean trySleep() {
        return sweep.trySleep() && !hasChanges();
    }

    @Override
    public void lookAtAll() {
        sweep.lookAtAll();
    }

    @Override
    public Bell bindBell() throws IOException {
        return attachment.bindBell();
    }

    /** Whether a peer has joined or left since the last poll. */
    private boolean hasChanges() {
        return signals.changesAcquire() != changes;
    }

    void commit() {
        attachment.checkCurrent();
        for (int i = 0; i < sweep.size(); i++) {
            sweep.reader(i).commit();
        }
    }

    boolean skipFailed() {
        attachment.checkCurrent();
        SlotReader reader = failed;
        failed = null;
        if (reader == null || !reader.next() || reader.messagePosition() != failedPosition) {
            return false;
        }
        pass(reader);
        return true;
    }

    private Message messageOf(SlotReader reader) {
        return Objects.requireNonNull(messages[reader.slot()]);
    }

    private int deliver(SlotReader reader, Message message, MessageHandler handler, int limit) {
        int handled = 0;
        do {
            if (tracker != null) {
                tracker.beforeMessage(reader.slot());
                if (guard.isClosed()) {
                    break;
                }
            }
            message.open(reader.payloadOffset(), reader.size());
            reader.markDelivered();
            try {
                handler.onMessage(message);
            } catch (Throwable e) {
                message.close();
                fail(reader);
                throw e;
            }
            if (!message.close()) {
                reader.defer();
                deferred = true;
                break;
            }
            pass(reader);
        } while (++handled < limit && reader.next() && !guard.isClosed());
        sweep.countHandled(handled);
        return handled;
    }

    private void fail(SlotReader reader) {
        reader.fail();
        failed = reader;
        failedPosition = reader.messagePosition();
    }

    private void pass(SlotReader reader) {
        reader.advance();
        if (!manualCommit) {
            reader.commit();
        }
    }

    private void attachNewSlots() {
        long seen = signals.changesAcquire();
        attachment.checkCurrent();
        for (int slot = 0; slot < messages.length; slot++) {
            if (messages[slot] == null && attachment.files.state(slot).epoch() != 0) {
                attach(slot);
            }
        }
        changes = seen;
    }

    private void attach(int slot) {
        MailboxFiles files = attachment.files;
        try {
            Ring ring = files.loadedRing(slot);
            SlotState state = files.state(slot);
            SlotReader reader = new SlotReader(slot, ring, state);
            messages[slot] = new Message(reader, ring, files.senderLog(slot), LIFETIME, null);
            sweep.add(reader);
            if (tracker != null) {
                tracker.add(reader);
            }
        } catch (IOException e) {
            throw files.directory.failure("map slot " + slot + " of", e);
        }
    }
}
