package io.pigeonhole.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopicBridgeTest extends BridgeFixture {
    private static final TopicOptions SMALL = TopicOptions.defaults().withRingBytes(4096);

    private int published;

    @Test
    void aLosslessBridgeHoldsThePublisherAndLosesNothingInRestarts() {
        Topic near = open("near", SMALL);
        Topic far = open("far", SMALL);
        Publisher publisher = near.publisher();
        Subscriber subscriber = subscribe(far, Delivery.LOSSLESS);
        List<String> got = new ArrayList<>();
        Bridge in = keep(Bridge.into(far, farOptions));
        for (int round = 1; round <= 3; round++) {
            Bridge out = keep(Bridge.from(near, Delivery.LOSSLESS, nearOptions));
            int wanted = round * 150;
            pollUntil("more arrive", () -> {
                fill(publisher);
                subscriber.poll(message -> got.add(text(message)), 7);
                return got.size() >= wanted;
            });
            out.close();
            if (round == 2) {
                in.close();
                in = keep(Bridge.into(far, farOptions));
            }
            fill(publisher);
            assertEquals(Publisher.FULL, publisher.tryPublish(0, new byte[1], 0, 1));
        }
        assertEquals(IntStream.range(0, got.size()).mapToObj(Integer::toString).toList(), got);
    }

    @Test
    void aLossyBridgeNeverHoldsThePublisherAndCountsWhatItMisses() {
        Topic near = open("near", SMALL);
        Bridge out = keep(Bridge.from(near, Delivery.LOSSY, nearOptions));
        Publisher publisher = near.publisher();
        fill(publisher);
        assertEquals(1000, published);
        Bridge in = keep(Bridge.into(open("far", SMALL), farOptions));
        pollUntil("each is carried or missed", () -> out.carried() + out.missed() == 1000);
        assertTrue(out.missed() > 0);
        assertEquals(out.carried(), in.carried());
    }

    @Test
    void aLatestBridgeGivesANewFarTopicEveryTagsNewest() {
        TopicOptions options = SMALL.withLatest(4, 64);
        Topic near = open("near", options);
        Publisher publisher = near.publisher();
        for (int i = 0; i < 1002; i++) {
            byte[] value = bytes("v" + i);
            publisher.tryPublish(i % 3, value, 0, value.length);
        }
        publisher.tryPublish(0, bytes("last"), 0, 4);
        keep(Bridge.from(near, Delivery.LATEST, nearOptions));
        for (String name : List.of("far", "rebooted")) {
            Topic far = open(name, options);
            Bridge in = keep(Bridge.into(far, farOptions));
            pollUntil("three arrive", () -> in.carried() >= 3);
            Map<Integer, String> got = new TreeMap<>();
            subscribe(far, Delivery.LATEST).poll(message -> got.put(message.tag(), text(message)));
            assertEquals(Map.of(0, "last", 1, "v1000", 2, "v1001"), got);
            in.close();
        }
    }

    @Test
    void aTagBeyondTheFarTableIsAnError() {
        Topic near = open("near", SMALL);
        keep(Bridge.from(near, Delivery.LOSSLESS, nearOptions));
        keep(Bridge.into(open("far", SMALL.withLatest(4, 64)), farOptions));
        near.publisher().tryPublish(4, new byte[1], 0, 1);
        String message = assertThrows(MailboxException.class, () -> pollUntil("it fails", () -> false))
                .getMessage();
        assertTrue(message.contains("the tag 4") && message.contains("tags up to 3"), message);
    }

    /** Publishes until the ring is full, or a thousand times. */
    private void fill(Publisher publisher) {
        for (int i = 0; i < 1000; i++) {
            byte[] payload = bytes(Integer.toString(published));
            if (publisher.tryPublish(0, payload, 0, payload.length) == Publisher.FULL) {
                return;
            }
            published++;
        }
    }

    private Topic open(String name, TopicOptions options) {
        return keep(Topic.open(directory.resolve(name), options));
    }

    private static Subscriber subscribe(Topic topic, Delivery delivery) {
        return topic.subscriber(SubscriberOptions.defaults().withDelivery(delivery));
    }
}
