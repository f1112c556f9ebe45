package io.pigeonhole.topic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Small topics in which each payload is its message's number. */
abstract class TopicFixture {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final TopicOptions SMALL = TopicOptions.defaults().withRingBytes(4096);
    static final SubscriberOptions LOSSLESS = SubscriberOptions.defaults().withDelivery(Delivery.LOSSLESS);
    static final SubscriberOptions LATEST = SubscriberOptions.defaults().withDelivery(Delivery.LATEST);

    @TempDir
    Path directory;

    private final List<Topic> open = new ArrayList<>();

    @AfterEach
    void closeTopics() {
        open.forEach(Topic::close);
    }

    Path path() {
        return directory.resolve("topic");
    }

    Topic open(TopicOptions options) {
        open.add(Topic.open(path(), options));
        return open.get(open.size() - 1);
    }

    static long publish(Publisher publisher, int tag) {
        ByteBuffer payload = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
        return publisher.tryPublish(tag, payload.putLong(0, publisher.published() + 1), 0, 8);
    }

    /** Publishes until the ring is full, and returns the last number. */
    static long fill(Publisher publisher) {
        for (int i = 0; publish(publisher, 0) != Publisher.FULL; i++) {
            assertTrue(i < 64, "nothing holds the publisher");
        }
        return publisher.published();
    }

    static List<Long> drain(Subscriber subscriber) {
        List<Long> numbers = new ArrayList<>();
        subscriber.poll(
                message -> {
                    assertEquals(message.position(), message.getLong(0));
                    numbers.add(message.position());
                },
                Integer.MAX_VALUE);
        return numbers;
    }

    static <T extends Throwable> T assertFails(Class<T> type, Executable call, String... words) {
        T error = assertThrows(type, call);
        for (String word : words) {
            assertTrue(String.valueOf(error.getMessage()).contains(word), error.getMessage());
        }
        return error;
    }
}
