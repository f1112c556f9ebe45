package io.pigeonhole.topic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TopicCountsTest extends TopicFixture {
    @Test
    void aSubscriberCountsWhatItHandledAndNotWhatItMissed() {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        try (Subscriber lossy = topic.subscriber()) {
            for (int i = 0; i < 200; i++) {
                publish(publisher, 0);
            }
            int handled = drain(lossy).size();
            assertTrue(handled > 0 && handled < 200);
            assertEquals(handled, first().handledMessages());
        }
        Subscriber unused = topic.subscriber();
        assertEquals(0, first().handledMessages());
    }

    @Test
    void aCursorKeepsItsCountAndAFullRingCountsEachMessageOnce() throws IOException {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        long published;
        try (Subscriber audit = topic.subscriber(LOSSLESS.withName("audit"))) {
            published = fill(publisher);
            assertThrows(
                    MailboxTimeoutException.class, () -> publisher.publish(0, new byte[1], 0, 1, Duration.ofMillis(5)));
            assertEquals(2, TopicStatus.of(path()).refusals());
            assertThrows(
                    ArithmeticException.class,
                    () -> audit.poll(message -> {
                        if (message.position() == 3) {
                            throw new ArithmeticException();
                        }
                    }));
            assertEquals(2, first().handledMessages());
            assertTrue(audit.skipFailed());
        }
        drain(topic.subscriber(LOSSLESS.withName("audit")));
        assertEquals(published, first().handledMessages());

        ByteBuffer file =
                ByteBuffer.wrap(Files.readAllBytes(path().resolve("ring"))).order(ByteOrder.LITTLE_ENDIAN);
        int firstSeat = (2048 + 8 * topic.options().subscribers() + 127) & -128;
        assertEquals(2, file.getLong(1408));
        assertEquals(published, file.getLong(firstSeat + 152));
    }

    @Test
    void standbysForThePublisherAndForANameShowApart() {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        Subscriber audit = topic.subscriber(LOSSLESS.withName("audit"));
        var nextPublisher = CompletableFuture.supplyAsync(() -> topic.publisher(PATIENCE));
        Await.until("a publisher stands by", () -> TopicStatus.of(path()).standbys() == 1);
        assertEquals(0, first().standbys());
        publisher.close();
        nextPublisher.join();

        var nextAudit = CompletableFuture.supplyAsync(() -> topic.subscriber(LOSSLESS.withName("audit"), PATIENCE));
        Await.until("a subscriber stands by", () -> first().standbys() == 1);
        assertEquals(0, TopicStatus.of(path()).standbys());
        audit.close();
        nextAudit.join();
    }

    private SubscriberStatus first() {
        return TopicStatus.of(path()).subscribers().get(0);
    }
}
