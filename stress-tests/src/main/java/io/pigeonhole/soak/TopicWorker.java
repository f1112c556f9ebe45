package io.pigeonhole.soak;

import static io.pigeonhole.soak.TopicLedger.LOSSLESS;
import static io.pigeonhole.soak.TopicLedger.LOSSY;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.soak.TopicLedger.Word;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * One process of a soak of a topic. A message's number decides its tag, its length and each of its words. A worker that
 * finds anything wrong throws, which ends the soak.
 */
final class TopicWorker {
    static final int TAGS = 16;
    static final int MAX_WORDS = 128;

    private static final Duration WAIT = Duration.ofMillis(50);

    private final TopicLedger ledger;
    private final Orders orders;
    private final long[] newestOfTag = new long[TAGS];

    /** The last number that this process has handled, and what it had missed by then. */
    private long last;

    private long missed;

    private TopicWorker(TopicLedger ledger, Orders orders) {
        this.ledger = ledger;
        this.orders = orders;
    }

    public static void main(String[] args) throws IOException {
        TopicLedger ledger = new TopicLedger(Path.of(args[1]));
        try (Topic topic = Topic.open(Path.of(args[0]))) {
            TopicWorker worker = new TopicWorker(ledger, Orders.await());
            if (worker.orders.role == Worker.RECEIVER) {
                worker.publish(topic.publisher());
            } else {
                worker.subscribe(topic.subscriber(optionsOf(worker.orders.role)));
            }
        } catch (EOFException expected) {
            // a standby that was never needed
        }
    }

    static SubscriberOptions optionsOf(int role) {
        return role == LOSSLESS
                ? SubscriberOptions.defaults().withDelivery(Delivery.LOSSLESS).withName("audit")
                : SubscriberOptions.defaults().withDelivery(role == LOSSY ? Delivery.LOSSY : Delivery.LATEST);
    }

    private void publish(Publisher publisher) {
        long unrecorded = publisher.published() - ledger.progress();
        require(unrecorded == 0 || unrecorded == 1, "the numbering has jumped", publisher.published());
        ledger.set(Word.PUBLISHED, publisher.published());
        while (!orders.isFinishing()) {
            if (ledger.get(Word.ENDING) != 0) {
                ledger.set(Word.LAST, publisher.published());
            } else if (ledger.get(Word.FLOWING) != 0 && tryPublish(publisher, publisher.published() + 1)) {
                continue;
            }
            LockSupport.parkNanos(200_000);
        }
    }

    private boolean tryPublish(Publisher publisher, long number) {
        int words = wordsOf(number);
        Claim claim = publisher.tryClaim(tagOf(number), (number % 64 == 0 ? MAX_WORDS : words) * Long.BYTES);
        if (claim == null) {
            return false;
        }
        for (int i = 0; i < words; i++) {
            claim.putLong(i * Long.BYTES, ~number - i);
        }
        require(claim.commit(words * Long.BYTES) == number, "a message got another number", number);
        ledger.set(Word.PUBLISHED, number);
        return true;
    }

    private void subscribe(Subscriber subscriber) {
        while (!orders.isFinishing()) {
            subscriber.receive(message -> check(message, subscriber), WAIT);
        }
        ledger.set(Word.ENDING, 1);
        while (ledger.get(Word.LAST) == 0 || subscriber.poll(message -> check(message, subscriber)) > 0) {
            Thread.onSpinWait();
        }
        if (orders.role == LOSSY && last != 0) {
            require(last + subscriber.missed() - missed == ledger.get(Word.LAST), "the losses do not add up", last);
        }
    }

    private void check(Message message, Subscriber subscriber) {
        long number = message.position();
        require(message.tag() == tagOf(number) && message.length() == wordsOf(number) * Long.BYTES, "torn", number);
        for (int i = wordsOf(number) - 1; i >= 0; i--) {
            require(message.getLong(i * Long.BYTES) == ~number - i, "torn", number);
        }
        if (orders.role == LOSSLESS) {
            boolean repeat = last == 0 && message.mayBeRepeat() && number == ledger.get(Word.CURSOR);
            require(repeat || number == ledger.get(Word.CURSOR) + 1, "lost or repeated", number);
            ledger.add(Word.REPEATS, repeat ? 1 : 0);
            ledger.set(Word.CURSOR, number);
        } else if (orders.role == LOSSY) {
            long gap = subscriber.missed() - missed;
            require(last == 0 || number == last + gap + 1, "out of order, or the losses do not add up", number);
            missed += gap;
            ledger.add(Word.LOSSY_MISSED, gap);
            ledger.add(Word.LOSSY_RECEIVED, 1);
        } else {
            require(number > newestOfTag[message.tag()], "older than the last of its tag", number);
            newestOfTag[message.tag()] = number;
            ledger.add(Word.LATEST_RECEIVED, 1);
        }
        last = number;
    }

    private static int tagOf(long number) {
        return (int) (hash(number) % TAGS);
    }

    private static int wordsOf(long number) {
        return 1 + (int) (hash(number) / TAGS % (number % 256 == 1 ? MAX_WORDS : 12));
    }

    private static long hash(long number) {
        return (number * 0x9E3779B97F4A7C15L) >>> 40;
    }

    private static void require(boolean condition, String fault, long number) {
        if (!condition) {
            throw new IllegalStateException(fault + ", at message " + number);
        }
    }
}
