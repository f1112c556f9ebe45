package io.pigeonhole.aeron;

import io.pigeonhole.Sender;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import org.agrona.DirectBuffer;

/** A topic's publisher. */
final class TopicDestination implements Destination {
    private final long id;
    private final int maxTag;
    private final Publisher publisher;

    TopicDestination(Topic topic) {
        int latestTags = topic.options().latestTags();
        this.id = topic.id();
        this.maxTag = latestTags == 0 ? Sender.MAX_TAG : latestTags - 1;
        this.publisher = topic.publisher();
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public int maxTag() {
        return maxTag;
    }

    @Override
    public int maxBytes() {
        return publisher.maxMessageBytes();
    }

    @Override
    public boolean offer(String sender, int tag, DirectBuffer source, int offset, int length) {
        return publisher.tryPublish(tag, source, offset, length) != Publisher.FULL;
    }

    @Override
    public void close() {
        publisher.close();
    }
}
