package io.pigeonhole.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.window.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.core.time.SetTimeProvider;
import net.openhft.chronicle.core.time.SystemTimeProvider;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.reader.ChronicleReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JournalTest extends JournalFixture {
    @ParameterizedTest
    @EnumSource
    void theReplayIsWhatTheHandlerSawLive(Sync sync) {
        List<Sender> senders = List.of(sender, mailbox.sender(), mailbox.sender("é😀".repeat(16)));
        Random random = new Random(1);
        List<String> live = new ArrayList<>();
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS.withSync(sync))) {
            for (int length : new int[] {0, 1, 255, 256, 5000, 70_000, 3, sender.maxMessageBytes(), 8}) {
                byte[] payload = "x".repeat(length).getBytes(UTF_8);
                Sender from = senders.get(live.size() % 3);
                long position = from.trySend(random.nextInt(Sender.MAX_TAG), payload, 0, length);
                assertEquals(1, recorder.receive(message -> live.add(describe(message)), Await.PATIENCE));
                assertTrue(from.isHandled(position));
            }
        }
        List<String> replayed = new ArrayList<>();
        try (Replayer replayer = Replayer.open(journal)) {
            assertEquals(9, replayer.replay(message -> replayed.add(describe(message))));
        }
        assertEquals(live, replayed);
    }

    @Test
    void chroniclesOwnReaderShowsEveryField() {
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY);
        long position = sender.trySend(7, "buy 100".getBytes(UTF_8), 0, 7);
        recordAll();
        List<String> lines = new ArrayList<>();
        new ChronicleReader().withBasePath(journal).withMessageSink(lines::add).execute();
        assertEquals(
                List.of(
                        "time: 1772442000000000000",
                        "slot: 0",
                        "position: " + position,
                        "tag: 7",
                        "sender: gateway",
                        "payload: buy 100"),
                lines.get(1).lines().toList());
    }

    @Test
    void aMessageThatComesAgainIsRecordedOnce() {
        send("a", "b");
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            assertEquals(0, recorder.poll(Message::defer));
            assertThrows(ArithmeticException.class, () -> recorder.poll(JournalFixture::fail));
        }
        recordAll();
        assertEquals(List.of("a", "b"), replayAll());
    }

    @Test
    void aDeathBetweenTheExcerptAndItsProgressRecordsNothingTwice() {
        send("a", "b");
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            assertThrows(ArithmeticException.class, () -> recorder.poll(JournalFixture::fail));
        }
        try (Window progress = Window.register(journal.resolve("progress"))) {
            assertTrue(progress.compareAndSetLong(16, 64, 0));
        }
        recordAll();
        assertEquals(List.of("a", "b"), replayAll());
    }

    @Test
    void aSuccessorGoesOnBehindALongJournal() {
        List<String> texts = List.of("a".repeat(200_000), "b".repeat(200_000), "c", "d", "e".repeat(200_000));
        send(texts.get(0), texts.get(1));
        recordAll();
        send(texts.get(2), texts.get(3), texts.get(4));
        recordAll();
        assertTrue(texts.equals(replayAll()));
    }

    @Test
    void aNewMailboxIsRecordedFromItsStart() {
        send("a", "b");
        recordAll();
        mailbox.close();
        Mailbox.delete(mailbox.path());
        open();
        recordAll();
        send("c");
        recordAll();
        assertEquals(List.of("a", "b", "c"), replayAll());
    }

    @Test
    void syncingEveryPollCommitsOnlyAfterThePoll() {
        long first = sender.send(new byte[1]);
        sender.send(new byte[1]);
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS.withSync(Sync.EVERY_POLL))) {
            assertEquals(2, recorder.poll(message -> assertFalse(sender.isHandled(first))));
            assertTrue(sender.isHandled(first));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LOSSY", "LOSSLESS"})
    void aTopicIsRecordedOnceAcrossRecorders(Delivery delivery) {
        try (Topic topic = Topic.open(directory.resolve("topic"))) {
            Publisher publisher = topic.publisher();
            for (String text : List.of("a", "b", "c")) {
                publisher.publish(text.getBytes(UTF_8));
                try (Recorder recorder = Recorder.open(journal, topic, delivery, DEFAULTS)) {
                    recorder.poll(IGNORE);
                    assertEquals(1, recorder.recorded());
                }
            }
            assertThrows(
                    IllegalArgumentException.class, () -> Recorder.open(journal, topic, Delivery.LATEST, DEFAULTS));
        }
        assertEquals(List.of("a", "b", "c"), replayAll());
    }

    @Test
    void aClockThatGoesBackKeepsTheOrder() {
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY);
        send("a");
        recordAll();
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY.minus(Duration.ofDays(3)));
        send("b");
        recordAll();
        assertEquals(List.of("a", "b"), replayAll());
    }

    @Test
    void theTimeGoesOnWithinAPoll() {
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY);
        Duration work = Duration.ofMillis(2);
        send("a", "b");
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS);
                Replayer replayer = Replayer.open(journal)) {
            recorder.poll(message -> {
                long start = System.nanoTime();
                Await.until("the handler has worked", () -> System.nanoTime() - start >= work.toNanos());
            });
            assertEquals(1, replayer.startAt(MONDAY.plus(work)).replay(IGNORE));
        }
    }

    @Test
    void theLargestMessagesCrossChroniclesBlocksAndALargerOneStays() {
        byte[] payload = new byte[Excerpt.MAX_PAYLOAD];
        new Random(2).nextBytes(payload);
        MailboxOptions large = MailboxOptions.defaults().withSlotBytes(64 << 20);
        try (Mailbox box = Mailbox.open(directory.resolve("large"), large);
                Recorder recorder = Recorder.open(journal, box, DEFAULTS);
                Replayer replayer = Replayer.open(journal)) {
            Sender from = box.sender();
            for (int i = 0; i < 6; i++) {
                from.send(payload);
                assertEquals(1, recorder.receive(IGNORE, Await.PATIENCE));
                assertEquals(1, replayer.replay(message -> assertArrayEquals(payload, message.toByteArray())));
            }
            long position = from.send(new byte[payload.length + 1]);
            assertSays("position " + position, () -> recorder.poll(IGNORE));
            assertFalse(from.isHandled(position));
        }
    }

    @Test
    void aJournalHasOneRecorderAndAnyThreadMayCloseIt() {
        try (Mailbox other = Mailbox.open(directory.resolve("other"))) {
            Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS);
            assertThrows(MailboxBusyException.class, () -> Recorder.open(journal, other, DEFAULTS));
            CompletableFuture<?> waiting = CompletableFuture.runAsync(
                    () -> assertThrows(IllegalStateException.class, () -> recorder.receive(IGNORE, Await.PATIENCE)));
            recorder.close();
            waiting.join();
            Recorder.open(journal, other, DEFAULTS).close();
        }
    }

    @Test
    void whatIsNoJournalIsAnError() {
        assertSays("there is no journal at", () -> Replayer.open(journal));
        try (ChronicleQueue queue = Queues.builder(journal).build()) {
            queue.createAppender().writeText("someone else's excerpt, which is longer than our fields together are");
        }
        assertSays("no recorder wrote it", this::replayAll);
        assertSays("no recorder wrote it", this::recordAll);
        assertSays("is a file", () -> Recorder.open(journal.resolve(Queues.METADATA), mailbox, DEFAULTS));
    }

    @Test
    void aMissingFlagIsNamed() {
        try (Child child = Child.java(WithoutFlags.class)) {
            assertTrue(child.awaitLine("Chronicle Queue needs").contains("--add-opens java.base/sun.nio.ch=ALL-UN"));
        }
    }

    static final class WithoutFlags {
        public static void main(String[] args) {
            try {
                Replayer.open(Path.of("none")).close();
            } catch (MailboxException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
