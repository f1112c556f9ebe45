package io.pigeonhole.bench.transport;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.time.Duration;
import java.util.List;

/** A topic. Every subscriber checks every message, and the last one's check ends a slice. */
final class PigeonholeTopic implements Transport {
    private static final Check.Words<Message> WORDS = Message::getLong;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Delivery delivery;
    private final int subscribers;
    private final boolean sleeps;

    PigeonholeTopic(Delivery delivery, int subscribers, boolean sleeps) {
        this.delivery = delivery;
        this.subscribers = subscribers;
        this.sleeps = sleeps;
    }

    @Override
    public List<Outlet> outlets(Link link) {
        Publisher publisher = open(link).publisher();
        return List.of(payload -> publisher.tryPublish(0, payload.buffer, 0, payload.length) != Publisher.FULL);
    }

    @Override
    public Inlet inlet(Link link, Check check) {
        Topic topic = open(link);
        Inlet[] inlets = new Inlet[subscribers];
        for (int i = 0; i < subscribers; i++) {
            inlets[i] = subscribe(topic, i == subscribers - 1 ? check : Check.ofStream(link));
        }
        return Inlet.inTurn(inlets);
    }

    private Inlet subscribe(Topic topic, Check check) {
        MessageHandler handler = message -> check.message(WORDS, message, 0, message.length());
        Subscriber subscriber = topic.subscriber(SubscriberOptions.defaults().withDelivery(delivery));
        if (!sleeps) {
            return () -> subscriber.poll(handler);
        }
        subscriber.receive(handler, Duration.ofMillis(50)); // it now has a bell, and has asked to be rung
        return () -> subscriber.receive(handler, PATIENCE);
    }

    private static Topic open(Link link) {
        return Topic.open(link.path(), TopicOptions.defaults().withRingBytes(link.ringBytes()));
    }
}
