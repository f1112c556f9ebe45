package io.pigeonhole.crash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.Topic;
import java.time.Duration;
import java.util.List;

/** A subscriber of each delivery, and the publisher that follows the victim. */
final class PublisherScene implements Scene {
    private final Stage stage;
    private final PublisherScript script;
    private final Topic topic;
    private final Subscriber lossless;
    private final Subscriber lossy;
    private final Subscriber latest;
    private long handled;
    private long received;
    private long newest;

    PublisherScene(Stage stage, PublisherScript script) {
        this.stage = stage;
        this.script = script;
        this.topic = Quotes.open(stage);
        this.lossless = topic.subscriber(Quotes.options(Delivery.LOSSLESS).withSpin(Duration.ZERO));
        this.lossy = topic.subscriber();
        this.latest = topic.subscriber(Quotes.options(Delivery.LATEST));
        try (Publisher earlier = topic.publisher()) {
            publish(earlier, script.earlier);
        }
    }

    @Override
    public void beforeFirstStep() {
        if (script == PublisherScript.PUBLISH) {
            assertEquals(0, lossless.receive(Quotes::check, Duration.ofMillis(5))); // it has now asked to be rung
        }
    }

    @Override
    public void afterKill() {
        assertFalse(lossy.hasPublisher());
        readAll();
        long noted = script.earlier + (stage.notes().contains(PublisherScript.PUBLISHED) ? 1L : 0L);
        assertTrue(handled >= noted && handled <= script.earlier + 1, handled + " messages");
        succeed();
    }

    @Override
    public void whileStopped() {
        readAll();
        List<String> notes = stage.notes();
        if (notes.contains(PublisherScript.ATTACHED) && !notes.contains(PublisherScript.CLOSING)) {
            assertTrue(lossy.hasPublisher());
            assertThrows(MailboxBusyException.class, topic::publisher);
        }
    }

    @Override
    public void afterResume() {
        readAll();
        assertEquals(script.earlier + 1, handled);
        succeed();
    }

    @Override
    public void close() {
        topic.close();
    }

    private void succeed() {
        Publisher successor = topic.publisher();
        assertEquals(handled, successor.published());
        readAll();
        assertEquals(handled, newest);
        publish(successor, 2 * Quotes.LAP);
        readAll();
        assertEquals(successor.published(), newest);
    }

    private void publish(Publisher publisher, int messages) {
        for (int i = 0; i < messages; i++) {
            assertTrue(Quotes.tryPublish(publisher));
            assertEquals(List.of(++handled), Quotes.drain(lossless));
        }
    }

    private void readAll() {
        Quotes.drain(lossless).forEach(number -> assertEquals(++handled, number));
        received += Quotes.drain(lossy).size();
        assertEquals(handled, received + lossy.missed());
        Quotes.drain(latest).forEach(number -> newest = Math.max(newest, number));
        assertTrue(newest == handled || newest == handled - 1, "the latest is " + newest + " of " + handled);
    }
}
