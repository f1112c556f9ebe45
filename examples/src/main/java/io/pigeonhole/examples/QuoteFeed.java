package io.pigeonhole.examples;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.chronicle.BytesViews;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import net.openhft.chronicle.bytes.BytesMarshallable;

/** A feed of Chronicle {@code BytesMarshallable} quotes. Each end reuses one object, which is marshalled in place. */
public final class QuoteFeed {
    private static final List<String> SYMBOLS = List.of("EURUSD", "GBPUSD", "USDCHF");
    private static final int QUOTES = 90_000;
    private static final int QUOTE_TAG = 1;
    private static final int MAX_LENGTH = 56; // one cache line

    private QuoteFeed() {}

    public static void main(String[] args) throws IOException {
        BytesViews views = new BytesViews();
        Stage stage = new Stage();
        stage.start(Publisher.class, stage.path("quotes"));

        Quote quote = new Quote();
        Map<String, LongSummaryStatistics> prices = new TreeMap<>();
        try (Mailbox mailbox = Mailbox.open(stage.path("quotes"));
                Receiver receiver = mailbox.receiver()) {
            Stage.receiveUntil(() -> quote.sequence == QUOTES, receiver, message -> {
                views.read(message, quote);
                prices.computeIfAbsent(quote.symbol, symbol -> new LongSummaryStatistics())
                        .accept(quote.pips);
            });
        }
        prices.forEach((symbol, seen) -> System.out.println(
                symbol + ": " + seen.getCount() + " quotes from " + seen.getMin() + " to " + seen.getMax()));
    }

    /** Chronicle marshals the fields by itself. */
    static final class Quote implements BytesMarshallable {
        long sequence;
        String symbol = "";
        long pips;
    }

    /** The other process. When the subscriber lags, it waits for room: no quote is dropped. */
    static final class Publisher {
        private Publisher() {}

        public static void main(String[] args) {
            BytesViews views = new BytesViews();
            Quote quote = new Quote();
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender sender = mailbox.sender("feed")) {
                for (int i = 0; i < QUOTES; i++) {
                    int instrument = i % SYMBOLS.size();
                    quote.sequence++;
                    quote.symbol = SYMBOLS.get(instrument);
                    quote.pips = 11_000 + 1_000L * instrument + i % 100;
                    views.send(sender, QUOTE_TAG, quote, MAX_LENGTH, Stage.PATIENCE);
                }
            }
        }
    }
}
