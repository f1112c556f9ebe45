package io.pigeonhole.examples;

import io.pigeonhole.Claim;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** One feed of quotes, and three subscribers that want different things of it. A quote's tag is its symbol. */
public final class MarketData {
    private static final List<String> SYMBOLS = List.of("EURUSD", "GBPUSD", "USDJPY");
    private static final int QUOTES = 300_000;

    private MarketData() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Stage stage = new Stage();
        Path path = stage.path("quotes");
        TopicOptions options = TopicOptions.defaults().withRingBytes(64 << 10).withLatest(SYMBOLS.size(), Long.BYTES);
        try (Topic quotes = Topic.open(path, options)) {
            Subscriber fast = quotes.subscriber(SubscriberOptions.defaults().withDelivery(Delivery.LOSSLESS));
            Subscriber slow = quotes.subscriber();
            Thread display = new Thread(() -> display(slow));
            display.start();
            Process feed = stage.start(Feed.class, path);

            long recorded = 0;
            while (recorded < QUOTES) {
                recorded += receive(fast, quote -> {});
            }
            System.out.println("fast: recorded all " + recorded + " quotes");
            display.join();
            feed.waitFor(); // a quote reaches the latest table a moment after the ring

            Subscriber late = quotes.subscriber(SubscriberOptions.defaults().withDelivery(Delivery.LATEST));
            late.poll(quote -> System.out.println("late: " + SYMBOLS.get(quote.tag()) + " is at " + quote.getLong(0)));
        }
    }

    /** Takes its time over each quote, and so misses most. The feed does not wait for it. */
    private static void display(Subscriber slow) {
        long shown = 0;
        while (shown + slow.missed() < QUOTES) {
            shown += receive(slow, quote -> LockSupport.parkNanos(100_000));
        }
        System.out.println("slow: showed " + shown + " quotes and missed " + slow.missed());
    }

    private static int receive(Subscriber subscriber, MessageHandler handler) {
        int handled = subscriber.receive(handler, Stage.PATIENCE);
        if (handled == 0) {
            throw new IllegalStateException(subscriber.hasPublisher() ? "the feed is silent" : "the feed has gone");
        }
        return handled;
    }

    /** The publisher's process. */
    static final class Feed {
        private Feed() {}

        public static void main(String[] args) {
            try (Topic quotes = Topic.open(Path.of(args[0]));
                    Publisher publisher = quotes.publisher()) {
                for (int i = 0; i < QUOTES; i++) {
                    int symbol = i % SYMBOLS.size();
                    try (Claim claim = publisher.claim(symbol, Long.BYTES, Stage.PATIENCE)) {
                        claim.putLong(0, 11_000 + 1_000L * symbol + i % 100).commit(Long.BYTES);
                    }
                }
            }
        }
    }
}
