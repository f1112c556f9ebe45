package io.pigeonhole.bench.adapters;

import static io.pigeonhole.bench.adapters.Numbered.BYTES;
import static io.pigeonhole.bench.adapters.Numbered.LAST_WORD;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.journal.Recorder;
import io.pigeonhole.journal.RecorderOptions;
import io.pigeonhole.journal.Replayer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;

/** Each trial writes a queue and reads it back, and times both. */
final class JournalTrials {
    /** One reading of the queue would end before the JIT is done. */
    static final int REPLAYS = 6;

    /** Linux keeps larger pieces of a freed file aside, where a mapping's faults would not find them. */
    private static final ByteBuffer PIECE = ByteBuffer.allocateDirect(512 << 10);

    private JournalTrials() {}

    /** The bare payloads, by Chronicle's fastest calls. */
    static void direct(Path queuePath, long messages) {
        Numbered written = new Numbered(messages, new Turns(() -> warmPages(queuePath)));
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queuePath).build()) {
            ExcerptAppender appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            BytesStore<?, ?> payload = BytesStore.follow(written.buffer);
            for (; written.hasMore(); written.advance()) {
                written.next();
                appender.writeBytes(payload);
            }
        }
        for (int pass = 0; pass < REPLAYS; pass++) {
            tail(queuePath, new Numbered(messages, new Turns()));
        }
    }

    /** From a sender on another thread, through a mailbox. */
    static void adapter(Path mailboxPath, Path journal, long messages) {
        Numbered recorded = new Numbered(messages, new Turns(() -> warmPages(journal)));
        try (Mailbox mailbox = Mailbox.open(mailboxPath);
                Recorder recorder = Recorder.open(journal, mailbox, RecorderOptions.defaults())) {
            CompletableFuture<?> sending = CompletableFuture.runAsync(() -> send(mailbox, new Numbered(messages)));
            MessageHandler count = message -> recorded.advance();
            while (recorded.hasMore() && !sending.isCompletedExceptionally()) {
                recorder.poll(count);
            }
            sending.join();
        }
        for (int pass = 0; pass < REPLAYS; pass++) {
            replay(journal, new Numbered(messages, new Turns()));
        }
    }

    private static void tail(Path queuePath, Numbered read) {
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(queuePath).build()) {
            ExcerptTailer tailer = queue.createTailer();
            tailer.singleThreadedCheckDisabled(true);
            while (read.hasMore()) {
                readOne(tailer, read);
            }
        }
    }

    private static void replay(Path journal, Numbered replayed) {
        try (Replayer replayer = Replayer.open(journal)) {
            replayer.replay(message -> replayed.check(message.getLong(0), message.getLong(LAST_WORD)));
        }
        if (replayed.hasMore()) {
            throw new IllegalStateException("the journal lacks some messages");
        }
    }

    /**
     * Uses and frees twice the memory that a turn needs. A virtual machine may give idle memory back to its host, and a
     * turn would then mostly measure how fast the host returns it.
     */
    private static void warmPages(Path directory) {
        Path spare = directory.resolve("spare");
        try (FileChannel file = FileChannel.open(spare, CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            while (file.size() < 2L * Turns.MESSAGES * BYTES) {
                file.write(PIECE.clear());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
