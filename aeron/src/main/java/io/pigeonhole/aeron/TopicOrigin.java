package io.pigeonhole.aeron;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * A topic's subscriber. A subscriber has no manual commit, so a lossless origin has two: an unnamed one reads ahead, and
 * the named cursor follows as the far end acknowledges.
 */
final class TopicOrigin implements Origin {
    private static final MessageHandler PASS = message -> {};

    private final Topic topic;
    private final Delivery delivery;
    private final SubscriberOptions readerOptions;
    private final @Nullable Subscriber cursor;
    private final MessageHandler noteCursor = this::noteCursor;
    private final MessageHandler passEarlier = this::passEarlier;
    private Subscriber reader;

    /** The number of the cursor's first message, or 0 until it has had one. */
    private long first;

    private boolean isAtCursor;

    TopicOrigin(Topic topic, Delivery delivery, String name) {
        SubscriberOptions unnamed =
                SubscriberOptions.defaults().withDelivery(delivery).withStart(Start.OLDEST);
        this.topic = topic;
        this.delivery = delivery;
        this.cursor = delivery == Delivery.LOSSLESS ? topic.subscriber(unnamed.withName(name)) : null;
        this.readerOptions = cursor == null ? unnamed.withName(name) : unnamed;
        try {
            this.reader = topic.subscriber(readerOptions);
        } catch (RuntimeException e) {
            CloseHelper.quietClose(cursor);
            throw e;
        }
    }

    @Override
    public long id() {
        return topic.id();
    }

    @Override
    public int poll(MessageHandler handler) {
        return reader.poll(cursor == null || isAtCursor ? handler : passEarlier);
    }

    @Override
    public void delivered(int messages, boolean all) {
        for (int left = messages; cursor != null && left > 0; ) {
            left -= cursor.poll(PASS, left);
        }
    }

    @Override
    public boolean isLatest() {
        return delivery == Delivery.LATEST;
    }

    @Override
    public void startAgain() {
        reader.close();
        reader = topic.subscriber(readerOptions);
    }

    @Override
    public long missed() {
        return delivery == Delivery.LOSSY ? reader.missed() : 0;
    }

    @Override
    public void close() {
        CloseHelper.closeAll(reader, cursor);
    }

    @Override
    public String toString() {
        return topic.toString();
    }

    /** The reader starts at the oldest message. A cursor that finds none is beyond the one that the reader has. */
    private void passEarlier(Message message) {
        if (first == 0 && cursor != null) {
            cursor.poll(noteCursor, 1);
        }
        if (message.position() == first) {
            isAtCursor = true;
            message.defer();
        }
    }

    private void noteCursor(Message message) {
        first = message.position();
        message.defer();
    }
}
