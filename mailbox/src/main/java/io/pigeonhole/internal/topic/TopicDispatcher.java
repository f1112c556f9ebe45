package io.pigeonhole.internal.topic;

import io.pigeonhole.MessageHandler;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.waiting.bell.Bell;
import io.pigeonhole.internal.waiting.bell.Sleeper;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.protocol.topic.Sleepers;
import io.pigeonhole.protocol.topic.Subscription;
import io.pigeonhole.protocol.topic.TopicReader;
import java.io.IOException;

/** Runs a handler on the messages that a subscriber's reader finds, and takes its part in the sleep loop. */
public final class TopicDispatcher implements Sleeper.Source<MessageHandler> {

    private final SubscriberAttachment attachment;
    private final CloseGuard guard;
    private final Subscription subscription;
    private final SubscriberState state;
    private final TopicReader reader;
    private final Sleepers sleepers;
    private final MessageView view;

    /** The limit of the polls that the sleep loop makes. */
    public int receiveLimit;

    private boolean deferred;

    /** The number of the message whose handler threw last, or 0. */
    private long failed;

    private boolean nextSleepIsShort;

    /** What had been handled when a short sleep last began. With no message since, one is enough. */
    private long shortSleepAt = -1;

    public TopicDispatcher(SubscriberAttachment attachment, CloseGuard guard) {
        this.attachment = attachment;
        this.guard = guard;
        this.subscription = attachment.subscription;
        this.state = attachment.state;
        this.reader = attachment.reader;
        this.sleepers = new Sleepers(attachment.files.memory.signals);
        this.view = new MessageView(reader.payloads(), MessageView.IN_HANDLER, null);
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
            state.countMessages(1);
        }
        return found;
    }

    @Override
    public int poll(MessageHandler handler) {
        guard.checkOpen();
        deferred = false;
        int handled = poll(handler, receiveLimit);
        return handled == 0 && deferred ? GIVE_UP : handled;
    }

    @Override
    public boolean announceSleep() {
        nextSleepIsShort = !sleepers.isFencing() && shortSleepAt != state.handledAcquire();
        return nextSleepIsShort;
    }

    @Override
    public boolean trySleep() {
        if (!reader.isCaughtUp()) {
            return false;
        }
        state.putAsleep(true);
        boolean isSure = sleepers.raise(subscription.index);
        if (nextSleepIsShort) {
            shortSleepAt = state.handledAcquire();
        }
        if (reader.isCaughtUp() && (isSure || shortSleepAt == state.handledAcquire())) {
            return true;
        }
        state.putAsleep(false);
        return false;
    }

    @Override
    public void lookAtAll() {
        // Every poll looks at all that there is.
    }

    @Override
    public Bell bindBell() throws IOException {
        return Bell.bind(attachment.files.bell(subscription.index), attachment.files.directory.file);
    }

    private int deliver(MessageHandler handler, int limit) {
        int handled = 0;
        try {
            do {
                reader.markDelivered();
                try {
                    handler.onMessage(view.open(
                            reader.payloadOffset(),
                            reader.size(),
                            0,
                            reader.tag(),
                            reader.number(),
                            reader.isRepeat()));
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
        } finally {
            state.countMessages(handled); // once a run, as a store for each message would slow a stream
        }
        return handled;
    }

    private void checkHeld() {
        if (!subscription.isHeld()) {
            throw attachment.files.lostLock(attachment);
        }
    }
}
