package io.pigeonhole.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.openhft.chronicle.core.time.SetTimeProvider;
import net.openhft.chronicle.core.time.SystemTimeProvider;
import net.openhft.chronicle.queue.ChronicleQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayerTest extends JournalFixture {
    @Test
    void aReplayStartsAtAnyTimeOrIndexOfSeveralDays() {
        SetTimeProvider clock = new SetTimeProvider(MONDAY);
        SystemTimeProvider.CLOCK = clock;
        List<Instant> times = IntStream.range(0, 900)
                .mapToObj(i -> MONDAY.plusSeconds(i).plus(Duration.ofDays(i / 300 * 2L)))
                .toList();
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            for (Instant time : times) {
                clock.currentTimeMillis(time.toEpochMilli());
                send(time.toString());
                assertEquals(1, recorder.poll(IGNORE));
            }
        }
        try (Replayer replayer = Replayer.open(journal)) {
            List<Long> indexes = new ArrayList<>();
            replayer.replay(message -> {
                assertEquals(text(message), replayer.time().toString());
                indexes.add(replayer.index());
            });
            for (int i : new int[] {899, 0, 1, 256, 299, 300, 301, 600, 777}) {
                assertEquals(900 - i, replayer.startAt(times.get(i)).replay(IGNORE));
                assertEquals(
                        899 - i, replayer.startAt(times.get(i).plusNanos(1)).replay(IGNORE));
                assertEquals(900 - i, replayer.startAt(indexes.get(i)).replay(IGNORE));
            }
            assertEquals(900, replayer.startAt(Instant.MIN).replay(IGNORE));
            assertEquals(0, replayer.startAt(Instant.MAX).replay(IGNORE));
            assertSays("its first has 0x502200000000", () -> replayer.startAt(indexes.get(899) + 1));
        }
    }

    /** Chronicle begins a mapping every 64 MiB, and puts a new index between the excerpts after 2^20 of them. */
    @Test
    void aLongJournalIsReplayedWholeWhileItGrowsAndAfterwards() {
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY);
        Random random = new Random(3);
        ByteBuffer payload = ByteBuffer.allocate(16).order(ByteOrder.LITTLE_ENDIAN);
        long sent = 0;
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS);
                Replayer follower = Replayer.open(journal)) {
            MessageHandler check = inOrder(follower);
            while (sent < 1_100_000) {
                int burst = 1 + random.nextInt(500);
                for (int i = 0; i < burst; i++) {
                    sender.send(0, payload.putLong(0, sent++), 0, 8 + random.nextInt(8), Await.PATIENCE);
                }
                while (recorder.recorded() < sent) {
                    recorder.poll(IGNORE);
                }
                assertEquals(burst, follower.replay(check));
            }
        }
        try (Replayer replayer = Replayer.open(journal)) {
            assertEquals(sent, replayer.replay(inOrder(replayer)));
        }
    }

    @Test
    void aReplayGoesOnBehindAForeignExcerpt() {
        SystemTimeProvider.CLOCK = new SetTimeProvider(MONDAY);
        send("a", "b");
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS);
                ChronicleQueue queue = Queues.builder(journal)
                        .timeProvider(MONDAY::toEpochMilli)
                        .build();
                Replayer replayer = Replayer.open(journal)) {
            recorder.poll(IGNORE);
            queue.createAppender().writeText("foreign");
            send("c");
            recorder.poll(IGNORE);
            List<String> texts = new ArrayList<>();
            MessageHandler keep = message -> texts.add(text(message));
            assertSays("no recorder wrote it", () -> replayer.replay(keep));
            replayer.replay(keep);
            assertEquals(List.of("a", "b", "c"), texts);
        }
    }

    @Test
    void aHandlerThatClosesTheReplayerSeesNoMoreMessages() {
        send("a", "b", "c");
        recordAll();
        Replayer replayer = Replayer.open(journal);
        List<String> texts = new ArrayList<>();
        assertThrows(
                IllegalStateException.class,
                () -> replayer.replay(message -> {
                    texts.add(text(message));
                    if (texts.size() == 2) {
                        replayer.close();
                    }
                }));
        assertEquals(List.of("a", "b"), texts);
    }

    @Test
    void anyThreadMayCloseAReplayerThatIsReading() {
        send("a".repeat(100_000), "b".repeat(100_000), "c".repeat(100_000));
        recordAll();
        for (int i = 0; i < 200; i++) {
            Replayer replayer = Replayer.open(journal);
            CompletableFuture<?> reading = new CompletableFuture<>();
            CompletableFuture<?> ended = CompletableFuture.runAsync(() -> assertSays("replayer of", () -> {
                while (true) {
                    replayer.startAt(Instant.EPOCH).replay(message -> reading.complete(null));
                }
            }));
            CompletableFuture.anyOf(reading, ended).join();
            replayer.close();
            ended.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "2 3", "3", "2 4", "2 3 4"})
    void theFilesOfPastDaysMayBeDeleted(String deleted) throws IOException {
        SetTimeProvider clock = new SetTimeProvider(MONDAY);
        SystemTimeProvider.CLOCK = clock;
        List<String> kept = new ArrayList<>(List.of("2", "3", "4"));
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            for (String day : kept) {
                send(day);
                recorder.poll(IGNORE);
                clock.advanceMillis(Duration.ofDays(1).toMillis());
            }
        }
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            for (String day : deleted.split(" ", -1)) {
                Files.delete(journal.resolve("2026030" + day + "F.cq4"));
                kept.remove(day);
            }
            assertEquals(kept, replayAll());
            try (Replayer replayer = Replayer.open(journal)) {
                assertEquals(kept.size(), replayer.startAt(MONDAY).replay(IGNORE));
                send("5");
                recorder.poll(IGNORE);
                assertEquals(1, replayer.replay(message -> assertEquals("5", text(message))));
            }
        }
    }

    @Test
    void namesThatFollowEachOtherInOneSlotAreToldApart() {
        List<String> names = List.of("a", "ab", "gateway", "gateway1", "gateway2", "é".repeat(48), "a");
        sender.close();
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            for (String name : names) {
                try (Sender next = mailbox.sender(name)) {
                    next.send(new byte[0]);
                    assertEquals(1, recorder.poll(IGNORE));
                }
            }
        }
        List<String> replayed = new ArrayList<>();
        List<Integer> slots = new ArrayList<>();
        try (Replayer replayer = Replayer.open(journal)) {
            replayer.replay(message -> {
                replayed.add(message.senderName());
                slots.add(message.slot());
            });
        }
        assertEquals(names, replayed);
        assertEquals(1, slots.stream().distinct().count());
    }

    @Test
    void theRecordedPaceHoldsAMessageUntilItIsDue() {
        SetTimeProvider clock = new SetTimeProvider(MONDAY);
        SystemTimeProvider.CLOCK = clock;
        for (long gap : new long[] {0, 20, 3_600_000}) {
            clock.advanceMillis(gap);
            send("a");
            recordAll();
        }
        try (Replayer replayer = Replayer.open(journal).atRecordedPace()) {
            int[] seen = {0};
            Await.until("two messages are due", () -> (seen[0] += replayer.poll(IGNORE)) >= 2);
            assertEquals(2, seen[0] + replayer.receive(IGNORE, Duration.ofMillis(10)));
        }
    }

    @Test
    void aReplayerFollowsALiveJournalIntoAMailbox() {
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS);
                Replayer replayer = Replayer.open(journal);
                Mailbox copy = Mailbox.open(directory.resolve("copy"))) {
            MessageHandler intoCopy = Replayer.into(copy, Await.PATIENCE);
            assertEquals(0, replayer.replay(intoCopy));
            send("a");
            mailbox.sender().send("b".getBytes(UTF_8));
            List<String> live = new ArrayList<>();
            Await.until("both are recorded", () -> {
                recorder.poll(message -> live.add(message.senderName() + text(message)));
                return live.size() == 2;
            });
            assertEquals(2, replayer.receive(intoCopy, Await.PATIENCE));
            List<String> copied = new ArrayList<>();
            copy.receiver().poll(message -> copied.add(message.senderName() + text(message)));
            assertEquals(List.of("b", "gatewaya"), copied.stream().sorted().toList());
        }
    }

    @Test
    void aReplayedMessageStaysIfItsHandlerThrowsOrDefers() {
        send("a", "b");
        recordAll();
        try (Replayer replayer = Replayer.open(journal)) {
            assertEquals(0, replayer.receive(Message::defer, Await.PATIENCE));
            assertFalse(replayer.skipFailed());
            assertThrows(ArithmeticException.class, () -> replayer.poll(JournalFixture::fail));
            replayer.poll(message -> {
                assertTrue(message.mayBeRepeat());
                message.defer();
            });
            assertTrue(replayer.skipFailed());
            assertEquals(1, replayer.replay(message -> assertEquals("b", text(message))));
        }
    }

    /** Checks that the messages of a journal from {@link #MONDAY} count up from 0, and that their indexes do too. */
    private static MessageHandler inOrder(Replayer replayer) {
        long firstIndex = Duration.between(Instant.EPOCH, MONDAY).toDays() << 32;
        long[] next = {0};
        return message -> {
            assertEquals(next[0], message.getLong(0));
            assertEquals(firstIndex + next[0]++, replayer.index());
        };
    }
}
