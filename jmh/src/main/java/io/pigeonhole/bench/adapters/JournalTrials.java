package io.pigeonhole.bench.adapters;

import static io.pigeonhole.bench.adapters.Numbered.BYTES;
import static io.pigeonhole.bench.adapters.Numbered.LAST_WORD;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.journal.Recorder;
import io.pigeonhole.journal.RecorderOptions;
import io.pigeonhole.journal.Replayer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;

/** Each trial writes a queue and reads it back, and returns the two rates. */
final class JournalTrials {
    private JournalTrials() {}

    /** The bare payloads, by Chronicle's fastest calls. */
    static double[] direct(Path queuePath, long messages) {
        Numbered written = new Numbered(messages);
        Numbered read = new Numbered(messages);
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queuePath).build()) {
            ExcerptAppender appender = queue.createAppender();
            BytesStore<?, ?> payload = BytesStore.follow(written.buffer);
            for (; written.hasMore(); written.advance()) {
                written.next();
                appender.writeBytes(payload);
            }
        }
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queuePath).build()) {
            ExcerptTailer tailer = queue.createTailer();
            while (read.hasMore()) {
                readOne(tailer, read);
            }
        }
        return new double[] {written.rate(), read.rate()};
    }

    /** From a sender on another thread, through a mailbox. */
    static double[] adapter(Path mailboxPath, Path journal, long messages) {
        Numbered recorded = new Numbered(messages);
        Numbered replayed = new Numbered(messages);
        try (Mailbox mailbox = Mailbox.open(mailboxPath);
                Recorder recorder = Recorder.open(journal, mailbox, RecorderOptions.defaults())) {
            CompletableFuture<?> sending = CompletableFuture.runAsync(() -> send(mailbox, new Numbered(messages)));
            MessageHandler count = message -> recorded.advance();
            while (recorded.hasMore() && !sending.isCompletedExceptionally()) {
                recorder.poll(count);
            }
            sending.join();
        }
        try (Replayer replayer = Replayer.open(journal)) {
            replayer.replay(message -> replayed.check(message.getLong(0), message.getLong(LAST_WORD)));
        }
        if (replayed.hasMore()) {
            throw new IllegalStateException("the journal lacks some messages");
        }
        return new double[] {recorded.rate(), replayed.rate()};
    }

    private static void readOne(ExcerptTailer tailer, Numbered read) {
        try (DocumentContext document = tailer.readingDocument()) {
            Bytes<?> bytes = document.wire().bytes();
            read.check(bytes.readLong(bytes.readPosition()), bytes.readLong(bytes.readPosition() + LAST_WORD));
        }
    }

    private static void send(Mailbox mailbox, Numbered sent) {
        Duration patience = Duration.ofMinutes(1);
        Sender sender = mailbox.sender("gateway");
        for (; sent.hasMore(); sent.advance()) {
            sender.send(0, sent.next(), 0, BYTES, patience);
        }
    }
}
