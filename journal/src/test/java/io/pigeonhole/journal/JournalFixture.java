package io.pigeonhole.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.core.time.SystemTimeProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A mailbox with one sender, and a place for its journal. */
abstract class JournalFixture {
    static final RecorderOptions DEFAULTS = RecorderOptions.defaults();
    static final MessageHandler IGNORE = message -> {};
    static final Instant MONDAY = Instant.parse("2026-03-02T09:00:00Z");

    @TempDir
    Path directory;

    Path journal;
    Mailbox mailbox;
    Sender sender;

    @BeforeEach
    void open() {
        journal = directory.resolve("journal");
        mailbox = Mailbox.open(directory.resolve("box"));
        sender = mailbox.sender("gateway");
    }

    @AfterEach
    void close() {
        SystemTimeProvider.CLOCK = SystemTimeProvider.INSTANCE;
        mailbox.close();
    }

    void send(String... texts) {
        for (String text : texts) {
            sender.send(text.getBytes(UTF_8));
        }
    }

    void recordAll() {
        try (Recorder recorder = Recorder.open(journal, mailbox, DEFAULTS)) {
            recorder.poll(IGNORE);
        }
    }

    List<String> replayAll() {
        List<String> texts = new ArrayList<>();
        try (Replayer replayer = Replayer.open(journal)) {
            replayer.replay(message -> texts.add(text(message)));
        }
        return texts;
    }

    static void assertSays(String words, Runnable action) {
        String message = assertThrows(RuntimeException.class, action::run).getMessage();
        assertTrue(message.contains(words), message);
    }

    static void fail(Message message) {
        throw new ArithmeticException(text(message));
    }

    static String text(Message message) {
        return new String(message.toByteArray(), UTF_8);
    }

    static String describe(Message message) {
        return List.of(message.senderName(), message.slot(), message.position(), message.tag(), text(message))
                .toString();
    }
}
