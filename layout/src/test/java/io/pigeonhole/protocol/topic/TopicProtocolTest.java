package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.SubscriberTable.LATEST;
import static io.pigeonhole.layout.SubscriberTable.LOSSLESS;
import static io.pigeonhole.layout.SubscriberTable.LOSSY;
import static io.pigeonhole.layout.SubscriberTable.NAMED_CURSOR;
import static io.pigeonhole.protocol.topic.TestTopic.read;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.LatestTable;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TopicProtocolTest {
    private static final int ALL = Integer.MAX_VALUE;

    private final TestTopic topic = new TestTopic(0, 0);

    @Test
    void randomStepsLoseNothingLosslessAndCountEveryLossyLoss() {
        Random random = new Random(15);
        TopicReader lossy = topic.join(0, LOSSY, false);
        TopicReader named = topic.join(1, NAMED_CURSOR, false);
        long handled = 0;
        long received = 0;
        for (int step = 0; step < 100_000; step++) {
            int claimed = random.nextInt(random.nextBoolean() ? 100 : 1025);
            switch (random.nextInt(20)) {
                case 0 -> received += read(lossy, random.nextInt(9)).size();
                case 1 -> named = new Subscription(topic.memory, 1).resume(1);
                case 2 -> {
                    topic.fill(claimed); // and dies
                    topic.writer = new TopicWriter(topic.memory);
                }
                case 3 -> {
                    if (topic.fill(claimed)) {
                        topic.writer.abort(claimed);
                    }
                }
                default -> {
                    int size = random.nextBoolean() ? claimed : random.nextInt(claimed + 1);
                    if (!topic.publish(0, size, claimed)) {
                        boolean catchUp = random.nextBoolean();
                        for (long number : read(named, catchUp ? ALL : 2)) {
                            assertEquals(++handled, number);
                        }
                        assertTrue(!catchUp || topic.publish(0, 1024, 1024), "room for one that has caught up");
                    }
                }
            }
        }
        long published = topic.writer.published();
        assertEquals(published, topic.memory.published());
        assertEquals(published, handled + read(named, ALL).size());
        assertEquals(
                published,
                received
                        + read(lossy, ALL).size()
                        + topic.memory.subscriberState(0).missed());
        assertTrue(topic.memory.subscriberState(0).missed() > 10_000);
    }

    @Test
    void aJoinerStartsBehindTheNewestOrAtTheOldest() {
        for (int i = 0; i < 200; i++) {
            assertTrue(topic.publish(0, 8, 8));
        }
        TopicReader next = topic.join(0, LOSSLESS, false);
        List<Long> kept = read(topic.join(1, LOSSLESS, true), ALL);
        assertTrue(kept.size() >= 52 && kept.size() < 64, kept.toString());
        assertEquals(200, kept.get(kept.size() - 1));
        topic.publish(0, 8, 8);
        assertEquals(List.of(201L), read(next, ALL));
    }

    @Test
    void anErasedOrImpossibleTrailerIsDamage() {
        TopicReader reader = topic.join(0, LOSSY, false);
        for (int i = 0; i < 10; i++) {
            topic.publish(0, 8, 8);
        }
        for (long trailer : new long[] {0, -1, 1L << 56 | 1025}) {
            topic.memory.ring.putTrailer(0, trailer);
            assertThrows(IllegalStateException.class, reader::next);
            assertThrows(IllegalStateException.class, () -> new TopicWriter(topic.memory));
        }
    }

    @Test
    void aLatestReaderGetsTheNewestOfEachTagHoweverFarBehind() {
        TestTopic quotes = new TestTopic(3, 100);
        quotes.publish(2, 100, 100);
        quotes.publish(2, 9, 100);
        TopicReader reader = quotes.join(0, LATEST, false);
        assertEquals(List.of(2L), read(reader, ALL));
        long published = 2;
        for (int behind : new int[] {10, 3000}) {
            for (int i = 0; i < behind; i++) {
                quotes.publish(i % 2, 70, 70);
            }
            published += behind;
            assertEquals(List.of(published - 1, published), read(reader, ALL));
        }
        assertEquals(3010 - 4, quotes.memory.subscriberState(0).missed());
        assertTrue(reader.isCaughtUp());
    }

    @Test
    void aBusyTagDoesNotHideAQuietOne() {
        TestTopic quotes = new TestTopic(2, 8);
        TopicReader reader = quotes.join(0, LATEST, false);
        read(reader, ALL);
        for (int i = 1; i <= 100; i++) {
            quotes.publish(i / 100, 8, 8);
        }
        assertEquals(List.of(99L), read(reader, 1));
        quotes.publish(0, 8, 8);
        assertEquals(List.of(100L, 101L), read(reader, ALL));
    }

    @Test
    void aSuccessorPutsTheLastMessageIntoTheLatestTable() {
        TestTopic quotes = new TestTopic(1, 8);
        LatestTable table = Objects.requireNonNull(quotes.memory.latest);
        quotes.publish(0, 8, 8);
        quotes.publish(0, 8, 8);
        table.putStampRelease(table.newerCopy(0), 0); // as a death in mid-write leaves it
        table.putHeadRelease(1, 0);
        TopicReader reader = quotes.join(0, LATEST, false);
        assertEquals(List.of(1L), read(reader, ALL));
        assertEquals(2, new TopicWriter(quotes.memory).published());
        assertEquals(List.of(2L), read(reader, ALL));
    }

    @Test
    void thePublisherFencesOnlyWhileSubscribersSleep() {
        Sleepers sleepers = new Sleepers(topic.memory.signals);
        assertFalse(sleepers.raise(64));
        assertEquals(2, sleepers.take());
        assertEquals(0, sleepers.take());
        sleepers.relax();
        assertTrue(sleepers.raise(0));
        assertEquals(1, sleepers.take());
        sleepers.relax();
        sleepers.relax();
        assertEquals(0, topic.memory.signals.sleepersAcquire());
    }
}
