package io.pigeonhole.crash;

import static io.pigeonhole.crash.PublisherScript.step;

import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;

/** What a subscriber is halted in. Each script starts at the oldest message, and notes the numbers of two. */
enum SubscriberScript implements Script {
    JOIN_LOSSY(Delivery.LOSSY, false),
    JOIN_LOSSLESS(Delivery.LOSSLESS, false),
    JOIN_NAMED(Delivery.LOSSLESS, true),
    RESUME(Delivery.LOSSLESS, true),
    READ_LOSSY(Delivery.LOSSY, false),
    READ_LATEST(Delivery.LATEST, false),
    READ_NAMED(Delivery.LOSSLESS, true),
    SLEEP(Delivery.LOSSY, false),
    CLOSE(Delivery.LOSSLESS, false);

    static final String NAME = "victim";

    final Delivery delivery;
    final boolean named;

    SubscriberScript(Delivery delivery, boolean named) {
        this.delivery = delivery;
        this.named = named;
    }

    SubscriberOptions options() {
        SubscriberOptions options =
                Quotes.options(delivery).withStart(Start.OLDEST).withSpin(Duration.ZERO);
        return named ? options.withName(NAME) : options;
    }

    @Override
    public void run(Stage stage) {
        try (Topic topic = Quotes.open(stage)) {
            Subscriber[] joined = new Subscriber[1];
            step(name().startsWith("JOIN") || this == RESUME, () -> joined[0] = topic.subscriber(options()));
            Subscriber subscriber = joined[0];
            step(
                    name().startsWith("READ"),
                    () -> subscriber.poll(message -> stage.note("" + Quotes.check(message)), 2));
            if (this == SLEEP) {
                sleep(subscriber);
            }
            step(this == CLOSE, subscriber::close);
        }
    }

    /** A selector makes the steps of falling asleep the same each time, where a timeout would not. */
    private static void sleep(Subscriber subscriber) {
        Quotes.drain(subscriber);
        try (Selector selector = Selector.open()) {
            Victim.stepThrough(() -> subscriber.prepareSelect(selector));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
