package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.testing.Await;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.Topic;
import java.util.ArrayList;
import java.util.List;

/** The publisher that a victim subscribes to, and the subscribers that follow the victim. */
final class SubscriberScene implements Scene {
    private static final int EARLIER = 3;

    private final Stage stage;
    private final SubscriberScript script;
    private final Topic topic;
    private final Publisher publisher;

    SubscriberScene(Stage stage, SubscriberScript script) {
        this.stage = stage;
        this.script = script;
        this.topic = Quotes.open(stage);
        this.publisher = topic.publisher();
        for (int i = 0; i < EARLIER; i++) {
            Quotes.tryPublish(publisher);
        }
        if (script == SubscriberScript.RESUME) {
            topic.subscriber(script.options()).close();
        }
    }

    @Override
    public void afterKill() {
        if (script == SubscriberScript.RESUME || script == SubscriberScript.READ_NAMED) {
            assertTrue(!lap(), "the cursor holds the publisher");
        }
        finish();
    }

    @Override
    public void whileStopped() {
        assertTrue(lap() || script.delivery == Delivery.LOSSLESS, "only a lossless subscriber holds the publisher");
        topic.subscriber().close();
    }

    @Override
    public void afterResume() {
        List<Long> numbers = noted();
        if (script.delivery == Delivery.LOSSLESS) {
            assertEquals(List.of(numbers.get(0), numbers.get(0) + 1), numbers);
        }
        finish();
    }

    @Override
    public void close() {
        topic.close();
    }

    private boolean lap() {
        boolean all = true;
        for (int i = 0; i < Quotes.LAP; i++) {
            all &= Quotes.tryPublish(publisher);
        }
        return all;
    }

    private List<Long> noted() {
        return stage.notes().stream().map(Long::valueOf).toList();
    }

    /** The victim has gone, so only its named cursor may hold the publisher or a seat. */
    private void finish() {
        if (script.named) {
            resume();
            assertTrue(topic.removeCursor(SubscriberScript.NAME));
        }
        for (int i = 0; i < Quotes.LAP; i++) {
            Await.until("there is room", () -> Quotes.tryPublish(publisher));
        }
        for (int seat = 0; seat < Quotes.SEATS; seat++) {
            Subscriber next = topic.subscriber(Quotes.options(Delivery.LOSSLESS));
            assertTrue(Quotes.tryPublish(publisher));
            assertEquals(List.of(publisher.published()), Quotes.drain(next));
        }
    }

    private void resume() {
        List<Long> numbers = new ArrayList<>(noted());
        long last = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
        try (Subscriber successor = topic.subscriber(script.options())) {
            successor.poll(message -> {
                if (Quotes.check(message) != last || !message.mayBeRepeat()) {
                    numbers.add(message.position());
                }
            });
        }
        long first = script == SubscriberScript.JOIN_NAMED ? numbers.get(0) : 1;
        for (long number : numbers) {
            assertEquals(first++, number);
        }
        assertEquals(publisher.published() + 1, first);
    }
}
