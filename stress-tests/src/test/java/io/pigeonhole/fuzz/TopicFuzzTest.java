package io.pigeonhole.fuzz;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import io.pigeonhole.topic.TopicStatus;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.agrona.IoUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damages words of a topic that is in use. Old and new peers must then work, or throw a {@link MailboxException}. */
class TopicFuzzTest {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
    private static final int TRIALS = Integer.getInteger("fuzz.trials", 150);
    private static final int MAX_BYTES = 120;
    private static final TopicOptions OPTIONS =
            TopicOptions.defaults().withSubscribers(6).withRingBytes(4096).withLatest(2, MAX_BYTES);

    @TempDir
    Path directory;

    private int errors;

    /** Each area is so many words, so far apart, at the offsets of the format page. */
    @ParameterizedTest
    @CsvSource({
        "header, 0, 11, 8", "signals, 1024, 3, 8", "marks, 1152, 19, 8", "seat table, 2048, 6, 8",
        "seats, 2176, 24, 128", "trailers, 8248, 64, 64", "head and log, 12288, 2, 592", "copies, 20608, 12, 64"
    })
    void anyBytesGiveAMessageOrAMailboxException(String area, int start, int words, int stride) {
        int noticed = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
            Random random = new Random(seed * 31 + start);
            Path path = directory.resolve("topic");
            errors = 0;
            try {
                assertTimeoutPreemptively(Duration.ofSeconds(20), () -> trial(path, random, start, words, stride));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(area + " with -Dfuzz.seed=" + seed + " -Dfuzz.trials=1: " + e, e);
            }
            noticed += errors > 0 ? 1 : 0;
            IoUtil.delete(path.toFile(), false);
        }
        System.out.println(area + ": the library noticed " + noticed + " of " + TRIALS);
        assertTrue(TRIALS < 100 || noticed > 0, "the damage misses");
    }

    private void trial(Path path, Random random, int start, int words, int stride) throws IOException {
        try (Topic topic = Topic.open(path, OPTIONS)) {
            Publisher publisher = topic.publisher();
            List<Subscriber> subscribers = new ArrayList<>();
            subscribe(topic, subscribers);
            for (int i = 0; i < 10; i++) {
                subscribers.forEach(this::read);
                publish(publisher, random);
            }
            assertTrue(errors == 0, "an error before any damage");
            if (random.nextBoolean()) { // a live subscriber would overwrite the damage to its seat
                subscribers.forEach(Subscriber::close);
                subscribers.clear();
            }
            try (RandomAccessFile file =
                    new RandomAccessFile(path.resolve("ring").toFile(), "rw")) {
                for (int i = random.nextInt(4); i >= 0; i--) {
                    damage(file, start + (long) random.nextInt(words) * stride, random);
                }
            }
            use(publisher, subscribers, random);
        }
        attempt(() -> TopicStatus.of(path));
        attempt(() -> {
            try (Topic topic = Topic.open(path)) {
                List<Subscriber> subscribers = new ArrayList<>();
                subscribe(topic, subscribers);
                subscribers.forEach(this::read);
                use(topic.publisher(), subscribers, random);
                topic.removeCursor("absent");
            }
        });
    }

    private static void damage(RandomAccessFile file, long offset, Random random) throws IOException {
        file.seek(offset);
        long old = Long.reverseBytes(file.readLong());
        long[] choices = {
            0,
            -1,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            random.nextLong(),
            old ^ (1L << random.nextInt(64)),
            old + 64L * random.nextInt(-80, 80),
            (long) random.nextInt(1, 3) << 56 | random.nextInt(1100)
        };
        file.seek(offset);
        file.writeLong(Long.reverseBytes(choices[random.nextInt(choices.length)]));
    }

    private void subscribe(Topic topic, List<Subscriber> subscribers) {
        for (Delivery delivery : Delivery.values()) {
            SubscriberOptions options =
                    SubscriberOptions.defaults().withDelivery(delivery).withStart(Start.OLDEST);
            attempt(() -> subscribers.add(topic.subscriber(options.withName(delivery.name()))));
        }
    }

    private void use(Publisher publisher, List<Subscriber> subscribers, Random random) {
        for (int i = 0; i < 2; i++) {
            subscribers.forEach(this::read);
            publish(publisher, random);
        }
    }

    private void publish(Publisher publisher, Random random) {
        for (int i = 0; i < 6; i++) {
            int size = random.nextInt(Math.min(MAX_BYTES, publisher.maxMessageBytes()) + 1);
            attempt(() -> publisher.publish(0, new byte[size], 0, size, Duration.ZERO));
        }
    }

    private void read(Subscriber subscriber) {
        attempt(() -> subscriber.poll(message -> assertTrue(message.toByteArray().length <= 1024)));
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (MailboxTimeoutException full) {
            // a cursor holds the publisher, as it may
        } catch (MailboxException e) {
            errors++;
        }
    }
}
