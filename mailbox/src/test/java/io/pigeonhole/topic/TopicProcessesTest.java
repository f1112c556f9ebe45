package io.pigeonhole.topic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TopicProcessesTest extends TopicFixture {
    @Test
    void aStoppedLosslessSubscriberHoldsThePublisherAndADeadOneLetsGo() {
        Publisher publisher = open(SMALL).publisher();
        try (Child subscriber = Child.java(Peer.class, path(), "subscribe")) {
            subscriber.awaitLine("ready");
            publish(publisher, 0);
            subscriber.awaitLine("got 1");
            subscriber.signal("STOP");
            Await.until("the ring is full", () -> publish(publisher, 0) == Publisher.FULL);
            assertFails(
                    MailboxTimeoutException.class,
                    () -> publisher.publish(0, new byte[1024], 0, 1024, Duration.ofMillis(300)),
                    "seat 0 (pid " + subscriber.pid() + ")",
                    "it is alive");
            assertEquals(Publisher.FULL, publisher.tryPublish(0, new byte[1024], 0, 1024));
        }
        Await.until("it lets go", () -> publisher.tryPublish(0, new byte[1024], 0, 1024) > 0);
        assertEquals(List.of(), TopicStatus.of(path()).subscribers());
    }

    @Test
    void aStandbyGoesOnWithTheNumbering() {
        Topic topic = open(SMALL);
        Subscriber subscriber = topic.subscriber();
        assertFalse(subscriber.hasPublisher());
        CompletableFuture<Publisher> standby;
        try (Child first = Child.java(Peer.class, path(), "publish")) {
            assertEquals(1, subscriber.receive(message -> assertEquals(1, message.position()), PATIENCE));
            assertTrue(subscriber.hasPublisher());
            assertEquals(first.pid(), TopicStatus.of(path()).publisherPid());
            standby = CompletableFuture.supplyAsync(() -> topic.publisher(PATIENCE));
        }
        assertEquals(2, publish(standby.join(), 0));
        assertEquals(List.of(2L), drain(subscriber));
    }

    @Test
    void aStandbyWaitsForASubscribersNameAndGoesOnAtItsCursor() {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        SubscriberOptions audit = LOSSLESS.withName("audit");
        try (Child old = Child.java(Peer.class, path(), "subscribe", "audit")) {
            old.awaitLine("ready");
            publish(publisher, 0);
            Await.until(
                    "it has handled the first",
                    () -> TopicStatus.of(path()).subscribers().get(0).lag() == 0);
            assertFails(
                    MailboxTimeoutException.class,
                    () -> topic.subscriber(audit, Duration.ofMillis(5)),
                    "still has a live subscriber named 'audit' after 5 ms");
            old.signal("KILL");
            Subscriber next = topic.subscriber(audit, PATIENCE);
            publish(publisher, 0);
            assertEquals(List.of(2L), drain(next));
        }
    }

    static final class Peer {
        private Peer() {}

        public static void main(String[] args) throws IOException {
            Topic topic = Topic.open(Path.of(args[0]));
            if (args[1].equals("publish")) {
                publish(topic.publisher(), 0);
                System.in.read();
                return;
            }
            Subscriber subscriber = topic.subscriber(args.length > 2 ? LOSSLESS.withName(args[2]) : LOSSLESS);
            System.out.println("ready");
            while (subscriber.receive(message -> System.out.println("got " + message.position()), PATIENCE) > 0) {}
        }
    }
}
