package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.MailboxFiles;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.receiving.Attacher;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.protocol.SlotReader;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a handler on the messages that a sweep finds, and attaches slots as senders allocate them. */
final class Dispatcher extends Attacher<SlotReader, MessageHandler> {
    final ReceiverAttachment<MailboxFiles> attachment;
    private final CloseGuard guard;
    private final boolean manualCommit;
    private final @Nullable SenderTracker tracker;
    private final @Nullable Message[] messages;
    private final int share;

    /** The limit of the polls that the sleep loop makes. */
    int receiveLimit;

    private boolean deferred;
    private @Nullable SlotReader failed;
    private long failedPosition;

    Dispatcher(ReceiverAttachment<MailboxFiles> attachment, CloseGuard guard, ReceiverOptions options) {
        super(attachment, attachment.files.signals);
        this.attachment = attachment;
        this.guard = guard;
        this.manualCommit = options.manualCommit;
        this.share = options.senderShare;
        this.tracker = options.listener == null ? null : new SenderTracker(attachment.files, options.listener);
        this.messages = new Message[attachment.files.geometry.senders()];
        attachment.files.declareCountingReceiver(attachment.epoch);
        attachNew();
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
        int batch = Math.min(share, limit);
        if (reader.next()) {
            return deliver(reader, message, handler, batch);
        }
        reader.tidy();
        return 0;
    }

    private int pollAll(MessageHandler handler, int limit) {
        attachIfDue();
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
                handled += deliver(reader, messageOf(reader), handler, Math.min(share, limit - handled));
            } else {
                reader.tidy();
            }
        } while (reader != last && handled < limit && !guard.isClosed());
        return handled;
    }

    @Override
    public int poll(MessageHandler handler) {
        deferred = false;
        int handled = poll(handler, receiveLimit);
        if (handled == 0) {
            guard.checkOpen();
        }
        return handled == 0 && deferred ? GIVE_UP : handled;
    }

    /** Makes the next poll find every message whose send has returned. */
    void lookAtQuiet() {
        retryNow();
        sweep.lookAtQuiet();
    }

    void commit() {
        attachment.checkCurrent();
        for (int i = 0; i < sweep.size(); i++) {
            sweep.reader(i).commitAndCount();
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
        count(reader, 1);
        return true;
    }

    private Message messageOf(SlotReader reader) {
        return Objects.requireNonNull(messages[reader.slot()]);
    }

    private int deliver(SlotReader reader, Message message, MessageHandler handler, int limit) {
        int handled = 0;
        try {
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
                    if (!message.close()) {
                        reader.defer();
                        deferred = true;
                        break;
                    }
                    pass(reader);
                } catch (Throwable e) {
                    message.close();
                    fail(reader);
                    throw e;
                }
            } while (++handled < limit && reader.next() && !guard.isClosed());
        } finally {
            count(reader, handled);
        }
        sweep.countHandled(handled);
        return handled;
    }

    private void fail(SlotReader reader) {
        reader.fail();
        failed = reader;
        failedPosition = reader.messagePosition();
        if (!manualCommit) {
            reader.commit(); // in case the failure came between the two steps of pass
        }
    }

    private void pass(SlotReader reader) {
        reader.advance();
        if (manualCommit) {
            reader.countAtCommit();
        } else {
            reader.commit();
        }
    }

    /** Once a run, as a store for each message would slow a stream of short ones. */
    private void count(SlotReader reader, int passed) {
        if (!manualCommit) {
            reader.count(passed);
        }
    }

    /** A slot that cannot be attached holds up no other. The first failure is thrown, and its retries are silent. */
    @Override
    protected void attachMissing() {
        for (int slot = 0; slot < messages.length; slot++) {
            if (messages[slot] == null && attachment.files.state(slot).epoch() != 0) {
                attach(slot);
            }
        }
    }

    /** Only the last two steps count, and the second cannot fail. */
    private void attach(int slot) {
        MailboxFiles files = attachment.files;
        try {
            Ring ring = files.loadedRing(slot);
            SlotReader reader = new SlotReader(slot, ring, files.state(slot));
            Message message = new Message(reader, ring, files.senderLog(slot), MessageView.IN_HANDLER, null);
            if (tracker != null) {
                tracker.add(reader);
            }
            sweep.add(reader);
            messages[slot] = message;
        } catch (IOException e) {
            throw files.directory.failure("map slot " + slot + " of", e);
        }
    }
}
