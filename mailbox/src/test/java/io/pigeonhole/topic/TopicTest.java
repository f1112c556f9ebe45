package io.pigeonhole.topic;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.agrona.SubscriberAgent;
import io.pigeonhole.testing.Allocation;
import java.io.IOException;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.agrona.concurrent.AgentTerminationException;
import org.junit.jupiter.api.Test;

class TopicTest extends TopicFixture {
    @Test
    void theThreeDeliveriesShareOneTopic() {
        Topic topic = open(SMALL.withLatest(2, 8));
        Subscriber lossy = topic.subscriber();
        Subscriber lossless = topic.subscriber(LOSSLESS);
        Publisher publisher = topic.publisher();
        for (long number = 1; number <= 1000; number++) {
            assertEquals(number, publish(publisher, number == 7 ? 1 : 0));
            assertEquals(List.of(number), drain(lossless));
        }
        assertEquals(1000, TopicStatus.of(path()).subscribers().get(0).lag());
        List<Long> kept = drain(lossy);
        assertEquals(lossy.missed() + 1, kept.get(0));
        assertEquals(1000, lossy.missed() + kept.size());
        assertEquals(lossy.missed(), TopicStatus.of(path()).subscribers().get(0).missed());
        assertEquals(kept, drain(topic.subscriber(LOSSLESS.withStart(Start.OLDEST))));
        assertEquals(List.of(1000L, 7L), drain(topic.subscriber(LATEST)));
    }

    @Test
    void aNamedCursorHoldsThePublisherUntilItIsResumedOrRemoved() {
        Topic topic = open(SMALL);
        Subscriber audit = topic.subscriber(LOSSLESS.withName("audit"));
        assertFails(MailboxBusyException.class, () -> topic.removeCursor("audit"), "live subscriber named 'audit'");
        assertFails(MailboxBusyException.class, () -> topic.subscriber(LOSSLESS.withName("audit")), "another name");
        audit.close();
        Publisher publisher = topic.publisher();
        long full = fill(publisher);
        assertFails(
                MailboxTimeoutException.class,
                () -> publisher.publish(0, new byte[8], 0, 8, Duration.ZERO),
                "'audit'",
                full + " messages behind",
                "remove its cursor");
        assertFails(
                MailboxException.class,
                () -> topic.subscriber(SubscriberOptions.defaults().withName("audit")),
                "cursor");
        try (Subscriber again = topic.subscriber(LOSSLESS.withName("audit"))) {
            assertEquals(full, drain(again).size());
        }
        fill(publisher);
        assertFalse(TopicStatus.of(path()).subscribers().get(0).isAlive());
        assertTrue(topic.removeCursor("audit"));
        assertFalse(topic.removeCursor("audit"));
        assertTrue(publish(publisher, 0) > 0);
    }

    @Test
    void aMessageThatFailsOrIsDeferredStays() {
        Topic topic = open(SMALL.withLatest(2, 8));
        List<Subscriber> subscribers =
                List.of(topic.subscriber(), topic.subscriber(LOSSLESS), topic.subscriber(LATEST));
        Publisher publisher = topic.publisher();
        publish(publisher, 0);
        publish(publisher, 1);
        for (Subscriber subscriber : subscribers) {
            List<Boolean> repeats = new ArrayList<>();
            assertEquals(0, subscriber.receive(Message::defer, PATIENCE));
            for (int i = 0; i < 2; i++) {
                assertThrows(
                        ArithmeticException.class,
                        () -> subscriber.poll(message -> {
                            repeats.add(message.mayBeRepeat());
                            throw new ArithmeticException();
                        }));
            }
            assertEquals(List.of(false, true), repeats);
            assertTrue(subscriber.skipFailed());
            assertFalse(subscriber.skipFailed());
            assertEquals(List.of(2L), drain(subscriber));
        }
    }

    @Test
    void claimsAreCommittedShortOrLeaveNoTrace() {
        Topic topic = open(SMALL);
        Subscriber subscriber = topic.subscriber();
        Publisher publisher = topic.publisher();
        for (long number = 1; number <= 100; number++) {
            try (Claim aborted = publisher.claim(0, 1024, PATIENCE)) {
                for (int offset = 0; offset < 1024; offset += 8) {
                    aborted.putLong(offset, -1);
                }
                assertFails(IllegalStateException.class, () -> publish(publisher, 0), "open claim");
            }
            assertEquals(
                    number, publisher.claim(0, 200, PATIENCE).putLong(0, number).commit(8));
            assertEquals(List.of(number), drain(subscriber));
        }
    }

    @Test
    void errorsNameTheLimitAndTheRemedy() {
        Topic topic = open(SMALL.withSubscribers(1));
        Publisher publisher = topic.publisher();
        assertFails(
                IllegalArgumentException.class, () -> publisher.publish(new byte[1025]), "1024", "withRingBytes(8192)");
        assertFails(MailboxBusyException.class, topic::publisher, "limit is one", "stand by");
        assertFails(MailboxTimeoutException.class, () -> topic.publisher(Duration.ZERO), "live publisher");
        assertFails(MailboxException.class, () -> topic.subscriber(LATEST), "no latest table", "withLatest");
        topic.subscriber();
        assertFails(MailboxBusyException.class, topic::subscriber, "limit is 1", "withSubscribers");
        assertFails(MailboxException.class, () -> open(SMALL.withLatest(1, 8)), "no latest table", "withLatest(1, 8)");
        assertFails(MailboxException.class, () -> Mailbox.open(path()), "is a topic, not a mailbox");
        assertFails(MailboxBusyException.class, () -> Topic.delete(path()), "in use");
        assertFails(IllegalArgumentException.class, () -> SMALL.withLatest(1, 1025), "ring of 8192");
        topic.close();
        assertTrue(Topic.delete(path()));
        Publisher latest = open(SMALL.withLatest(4, 16)).publisher();
        assertFails(IllegalArgumentException.class, () -> publish(latest, 4), "from 0 to 3", "withLatest(5, 16)");
        assertFails(IllegalArgumentException.class, () -> latest.publish(new byte[17]), "of 16", "withLatest(4, 17)");
    }

    @Test
    void aMessageIsSentOnInOneCall() {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        Subscriber onlooker = topic.subscriber();
        byte[] payload = {1, 2, 3};
        try (Mailbox mailbox = Mailbox.open(directory.resolve("mailbox"))) {
            Sender sender = mailbox.sender();
            Receiver receiver = mailbox.receiver();
            sender.trySend(9, payload, 0, 3);
            assertEquals(1, receiver.poll(publisher::tryPublish));
            assertEquals(1, onlooker.poll(sender::trySend));
            assertEquals(1, receiver.poll(message -> publisher.publish(message, PATIENCE)));
            assertEquals(1, onlooker.poll(message -> sender.send(message, PATIENCE)));
            assertEquals(1, receiver.poll(message -> {
                assertEquals(9, message.tag());
                assertArrayEquals(payload, message.toByteArray());
            }));
        }
    }

    @Test
    void eachOfManySleepersIsRungThroughASelector() throws IOException {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        List<Subscriber> subscribers = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            subscribers.add(topic.subscriber());
        }
        try (Selector selector = Selector.open()) {
            for (long number = 1; number <= 3; number++) {
                for (int pass = 0; pass < 2; pass++) { // a bell takes a new connection first, and then reads it
                    subscribers.forEach(subscriber -> subscriber.prepareSelect(selector));
                }
                assertEquals(0, selector.selectNow(key -> {}));
                publish(publisher, 0);
                assertEquals(64, selector.selectNow(key -> {}));
                for (Subscriber subscriber : subscribers) {
                    assertEquals(List.of(number), drain(subscriber));
                }
            }
        }
    }

    @Test
    void aWaitEndsWhenTheTopicIsClosedOrItsFileGoes() throws IOException {
        Topic topic = open(SMALL);
        Subscriber closed = topic.subscriber();
        var waiting = CompletableFuture.runAsync(() -> closed.receive(message -> {}, PATIENCE));
        topic.close();
        assertFails(ExecutionException.class, waiting::get, "is closed");
        Subscriber orphan = open(SMALL).subscriber();
        assertEquals(0, orphan.receive(message -> {}, Duration.ofMillis(20)));
        Files.delete(path().resolve("ring"));
        assertFails(MailboxException.class, () -> orphan.receive(message -> {}, PATIENCE), "deleted, replaced");
    }

    @Test
    void anAgentPollsAndEndsWithItsSubscriber() {
        Topic topic = open(SMALL);
        SubscriberAgent agent = new SubscriberAgent("quotes", topic.subscriber(), message -> {}, 1);
        Publisher publisher = topic.publisher();
        publish(publisher, 0);
        publish(publisher, 0);
        assertEquals(List.of(1, 1, 0), List.of(agent.doWork(), agent.doWork(), agent.doWork()));
        agent.onClose();
        assertThrows(AgentTerminationException.class, agent::doWork);
    }

    @Test
    void publishingAndPollingAllocateNothing() {
        Topic topic = open(SMALL.withLatest(1, 100));
        Subscriber[] subscribers = {topic.subscriber(), topic.subscriber(LOSSLESS), topic.subscriber(LATEST)};
        Publisher publisher = topic.publisher();
        MessageHandler handler = message -> {};
        byte[] payload = new byte[100];
        Allocation.assertNone(() -> {
            long before = publisher.published();
            for (int i = 0; i < 1000; i++) {
                publisher.tryPublish(0, payload, 0, i % 100);
                for (Subscriber subscriber : subscribers) {
                    subscriber.poll(handler);
                }
            }
            assertEquals(before + 1000, publisher.published());
        });
    }

    @Test
    void receiveTakesALimitInPlaceOf256() {
        Topic topic = open(TopicOptions.defaults());
        Subscriber subscriber = topic.subscriber();
        Publisher publisher = topic.publisher();
        for (int i = 0; i < 600; i++) {
            publish(publisher, 0);
        }
        assertEquals(2, subscriber.receive(message -> {}, 2, PATIENCE));
        assertEquals(256, subscriber.receive(message -> {}, PATIENCE));
        assertEquals(342, subscriber.receive(message -> {}, 1000, PATIENCE));
        assertFails(IllegalArgumentException.class, () -> subscriber.receive(message -> {}, 0, PATIENCE), "1 or more");
    }

    @Test
    void onlyALosslessSubscriberTakesThePublishersRoom() {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        for (int i = 0; i < 200; i++) {
            publish(publisher, 0);
            assertTrue(publisher.room() > 3 * 1024);
        }
        Subscriber lossless = topic.subscriber(LOSSLESS);
        for (int lap = 1; lap < 5; lap++) {
            long last = publisher.published() + publisher.room() / 64;
            assertEquals(last, fill(publisher));
            assertEquals(0, publisher.room());
            lossless.poll(message -> {}, 10 * lap);
            assertTrue(publisher.room() > 0);
        }
        publisher.close();
        assertFails(IllegalStateException.class, publisher::room, "closed");
    }
}
