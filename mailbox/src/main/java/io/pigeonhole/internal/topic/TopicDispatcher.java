package io.pigeonhole.internal.topic;

import io.pigeonhole.MessageHandler;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.Seat;
import io.pigeonhole.protocol.topic.Seating;
import io.pigeonhole.protocol.topic.Sleepers;
import io.pigeonhole.protocol.topic.TopicReader;
import java.io.IOException;

/** Runs a handler on the messages that a subscriber's reader finds, and takes its part in the sleep loop. */
public final class TopicDispatcher implements Sleeper.Source<MessageHandler> {

    private final SubscriberAttachment attachment;
    private final CloseGuard guard;
    private final Seating seating;
    private final Seat seat;
    private final TopicReader reader;
    private final Sleepers sleepers;
    private final MessageView view;
    private boolean deferred;

    /** The number of the message whose handler threw last, or 0. */
    private long failed;

    private boolean nextSleepIsShort;

    /** What had been handled when a short sleep last began. With no message since, one is enough. */
    private long shortSleepAt = -1;

    public TopicDispatcher(SubscriberAttachment attachment, CloseGuard guard) {
        this.attachment = attachment;
        this.guard = guard;
        this.seating = attachment.seating;
        this.seat = attachment.seat;
        this.reader = attachment.reader;
        this.sleepers = new Sleepers(attachment.files.memory.signals);
        this.view = new MessageView(reader.payloads(), "a message is valid only inside its handler", null);
    }

    public int poll(MessageHandler handler, int limit) {
        checkHeld();
        if (limit > 0 && reader.next()) {
            return deliver(handler, limit);
        }
        reader.tidy();
        return 0;
    }

    public boolean skipFailed() {
        checkHeld();
        boolean found = failed != 0 && reader.next() && reader.number() == failed;
        failed = 0;
        if (found) {
            reader.advance();
        }
        return found;
    }

    @Override
    public int poll(MessageHandler handler) {
        guard.checkOpen();
        deferred = false;
        int handled = poll(handler, MessageView.MAX_PER_POLL);
        return handled == 0 && deferred ? GIVE_UP : handled;
    }

    @Override
    public boolean announceSleep() {
        nextSleepIsShort = !sleepers.isFencing() && shortSleepAt != seat.handledAcquire();
        return nextSleepIsShort;
    }

    @Override
    public boolean trySleep() {
        if (!reader.isCaughtUp()) {
            return false;
        }
        seat.putAsleep(true);
        boolean isSure = sleepers.raise(seating.index);
        if (nextSleepIsShort) {
            shortSleepAt = seat.handledAcquire();
        }
        if (reader.isCaughtUp() && (isSure || shortSleepAt == seat.handledAcquire())) {
            return true;
        }
        seat.putAsleep(false);
        return false;
    }

    @Override
    public void lookAtAll() {
        // Every poll looks at all that there is.
    }

    @Override
    public Bell bindBell() throws IOException {
        return Bell.bind(attachment.files.bell(seating.index), attachment.files.directory.file);
    }

    private int deliver(MessageHandler handler, int limit) {
        int handled = 0;
        do {
            reader.markDelivered();
            try {
                handler.onMessage(view.open(
                        reader.payloadOffset(), reader.size(), 0, reader.tag(), reader.number(), reader.isRepeat()));
                if (!view.close()) {
                    reader.defer();
                    deferred = true;
                    break;
                }
                reader.advance();
            } catch (Throwable e) {
                view.close();
                reader.fail();
                failed = reader.number();
                throw e;
            }
        } while (++handled < limit && !guard.isClosed() && reader.next());
        return handled;
    }

    private void checkHeld() {
        if (!seating.isHeld()) {
            throw attachment.files.lostLock(attachment);
        }
    }
}
