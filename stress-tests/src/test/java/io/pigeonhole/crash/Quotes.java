package io.pigeonhole.crash;

import io.pigeonhole.Message;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A stage's topic, and messages of three lines whose tag and bytes follow from their number. */
final class Quotes {
    static final int SEATS = 3;
    static final int SIZE = 184;
    static final int MAX_SIZE = 300;

    /** More messages than the ring holds. */
    static final int LAP = 25;

    private Quotes() {}

    static Path path(Stage stage) {
        return stage.directory().resolve("topic");
    }

    static Topic open(Stage stage) {
        return Topic.open(
                path(stage),
                TopicOptions.defaults()
                        .withSubscribers(SEATS)
                        .withRingBytes(4096)
                        .withLatest(2, MAX_SIZE));
    }

    static SubscriberOptions options(Delivery delivery) {
        return SubscriberOptions.defaults().withDelivery(delivery);
    }

    static byte[] payload(long number, int size) {
        byte[] payload = new byte[size];
        Arrays.fill(payload, (byte) number);
        return payload;
    }

    static int tag(long number) {
        return (int) (number % 2);
    }

    static boolean tryPublish(Publisher publisher) {
        long number = publisher.published() + 1;
        return publisher.tryPublish(tag(number), payload(number, SIZE), 0, SIZE) == number;
    }

    /** Returns the number of a message that is whole. */
    static long check(Message message) {
        long number = message.position();
        if (message.tag() != tag(number) || !Arrays.equals(payload(number, SIZE), message.toByteArray())) {
            throw new AssertionError("message " + number + " is torn or misnumbered");
        }
        return number;
    }

    static List<Long> drain(Subscriber subscriber) {
        List<Long> numbers = new ArrayList<>();
        subscriber.poll(message -> numbers.add(check(message)));
        return numbers;
    }
}
