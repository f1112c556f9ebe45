package io.pigeonhole.topic;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A directory that goes, and a stack that runs out. */
class TopicTroubleTest extends TopicFixture {
    private static final String GONE = "while in use; open it again";

    @Test
    void onePeerThatFindsTheDirectoryRenamedStopsAllAndANamedCursorSurvives() throws IOException {
        Topic topic = open(SMALL.withLatest(1, 8));
        Publisher publisher = topic.publisher();
        List<Subscriber> subscribers =
                List.of(topic.subscriber(), topic.subscriber(LATEST), topic.subscriber(LOSSLESS.withName("audit")));
        publish(publisher, 0);
        Path moved = Files.move(path(), directory.resolve("moved"));
        assertFails(MailboxException.class, subscribers.get(0)::hasPublisher, GONE);
        assertFails(MailboxException.class, () -> publish(publisher, 0), GONE);
        for (Subscriber subscriber : subscribers) {
            assertFails(MailboxException.class, () -> drain(subscriber), GONE);
        }
        topic.close();
        assertEquals(1, TopicStatus.of(moved).subscribers().size());
        try (Topic again = Topic.open(moved)) {
            assertEquals(2, publish(again.publisher(), 0));
            assertEquals(List.of(1L, 2L), drain(again.subscriber(LOSSLESS.withName("audit"))));
        }
    }

    @Test
    void aWaitingSubscriberNoticesARenameAndAnOpenClaimPublishesNothing() throws IOException {
        Topic topic = open(SMALL);
        Publisher publisher = topic.publisher();
        Subscriber subscriber = topic.subscriber();
        Claim claim = publisher.claim(0, 8, PATIENCE);
        Path moved = Files.move(path(), directory.resolve("moved"));
        assertFails(MailboxException.class, () -> subscriber.receive(message -> {}, PATIENCE), GONE);
        assertFails(MailboxException.class, () -> claim.commit(8), GONE);
        topic.close();
        try (Topic again = Topic.openExisting(moved)) {
            assertEquals(1, publish(again.publisher(), 0));
        }
    }

    @Test
    void aReplacedPublishersCommitLeavesItsSuccessorsMessageAlone() throws IOException {
        Topic topic = open(SMALL);
        Claim claim = topic.publisher().claim(1, 0, PATIENCE);
        Files.readAllBytes(path().resolve("locks"));
        try (Child successor = Child.java(Successor.class, path())) {
            successor.awaitSuccess();
        }
        assertFails(MailboxException.class, () -> claim.commit(0), "lost its lock");
        assertEquals(List.of(1L), drain(topic.subscriber(LOSSLESS.withStart(Start.OLDEST))));
    }

    static final class Successor {
        public static void main(String[] args) {
            try (Topic topic = Topic.openExisting(Path.of(args[0]))) {
                publish(topic.publisher(), 0);
            }
        }
    }

    @Test
    void anEvictedLosslessSubscriberKeepsItsMessageInHandWhole() {
        Topic topic = open(SMALL);
        Subscriber lossless = topic.subscriber(LOSSLESS);
        try (Publisher publisher = topic.publisher()) {
            publish(publisher, 0);
        }
        Path moved = directory.resolve("moved");
        MessageHandler outlast = message -> {
            assertTrue(path().toFile().renameTo(moved.toFile()));
            assertFails(MailboxException.class, topic::publisher, GONE);
            try (Topic again = Topic.open(moved)) {
                fill(again.publisher());
            }
            assertEquals(1, message.getLong(0));
        };
        assertEquals(1, lossless.poll(outlast, 1));
        assertFails(MailboxException.class, () -> drain(lossless), GONE);
    }

    @Test
    void closeFreesTheRoleAndTheNumbersHoldAfterTheStackRanOut() {
        List<String> command = Child.javaCommand(List.of("-Xss256k", "-Xint"), FullStack.class, path());
        try (Child child = Child.start(new ProcessBuilder(command))) {
            assertEquals(List.of("sound"), child.awaitSuccess());
        }
    }

    /** Calls at the very end of the stack, and then at each depth above it, until a call has room to return. */
    static final class FullStack {
        private static final byte[] PAYLOAD = new byte[8];
        private static long last;

        public static void main(String[] args) {
            try (Topic topic = Topic.open(Path.of(args[0]), SMALL.withLatest(1, 8))) {
                for (int round = 0; round < 40; round++) {
                    try (Publisher publisher = topic.publisher();
                            Subscriber subscriber = topic.subscriber(LOSSLESS.withName("deep"))) {
                        MessageHandler note = message -> last = message.position();
                        Runnable publish = () -> publisher.tryPublish(0, PAYLOAD, 0, PAYLOAD.length);
                        Runnable poll = () -> subscriber.poll(note);
                        publish.run();
                        poll.run();
                        publish.run();
                        descend(poll);
                        assertEquals(publisher.published(), last);
                        descend(publish);
                    } catch (IllegalStateException refused) {
                        assertTrue(String.valueOf(refused.getMessage()).contains("close it"), refused.getMessage());
                    }
                }
                assertTrue(publish(topic.publisher(), 0) > 80);
                System.out.println("sound");
            }
        }

        @SuppressWarnings("InfiniteRecursion") // until the stack is full
        private static void descend(Runnable call) {
            try {
                descend(call);
            } catch (StackOverflowError e) {
                call.run();
            }
        }
    }
}
