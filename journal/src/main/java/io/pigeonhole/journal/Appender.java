package io.pigeonhole.journal;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.TableStoreWriteLock;
import net.openhft.chronicle.threads.Pauser;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** The journal's one writer, which appends each message of one mailbox or topic once. */
final class Appender implements AutoCloseable {
    private static final long NANOS_PER_MILLI = 1_000_000;

    final PollClock clock = new PollClock();

    private final Path directory;
    private final Progress progress;
    private final SingleChronicleQueue queue;
    private final ExcerptAppender appender;
    private final Excerpt excerpt = new Excerpt();
    private @Nullable CycleFile file;

    /** The time of the excerpt in hand. It never goes back, and it is the queue's clock, which rolls the files. */
    private long time = clock.now();

    /** Where the excerpts in the current file end. Chronicle's own position says so only just after a write. */
    private long end;

    private long rollTime;
    private long appended;

    private Appender(Path directory, Progress progress, long source) {
        this.directory = directory;
        this.progress = progress;
        this.queue = Queues.builder(directory)
                .timeProvider(() -> time / NANOS_PER_MILLI)
                .build();
        try {
            // Chronicle goes by a process id, which a container gives to the next process too.
            try (TableStoreWriteLock lock = new TableStoreWriteLock(queue.metaStore(), Pauser::balanced, 0L)) {
                lock.forceUnlock();
            }
            resume(source);
            this.appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            roll();
            sync(); // the last recorder's excerpts, whose messages this one may commit
        } catch (RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    static Appender open(Path directory, long source) {
        Progress progress = null;
        try {
            Files.createDirectories(directory);
            CycleFile.checkRoom(directory);
            progress = new Progress(directory);
            return new Appender(directory, progress, source);
        } catch (FileAlreadyExistsException e) {
            throw new MailboxException(
                    e.getFile() + " is a file, and a journal is a directory; give a directory, or a new name", e);
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietClose(progress);
            throw Queues.failure("open", directory, e);
        }
    }

    /** Appends a message, unless the queue holds it already. */
    void append(Message message) {
        int slot = message.slot();
        long position = message.position();
        if (progress.holds(slot, position)) {
            return;
        }
        if (message.length() > Excerpt.MAX_PAYLOAD) {
            throw tooLarge(message);
        }
        time = Math.max(time, clock.now());
        CycleFile current = time < rollTime ? Objects.requireNonNull(file) : roll();
        BytesStore<?, ?> bytes = excerpt.encode(message, time);
        current.reserve(end + bytes.readRemaining());
        appender.writeBytes(bytes);
        end = writePosition();
        progress.advance(slot, position);
        appended++;
    }

    long appended() {
        return appended;
    }

    void sync() {
        try {
            if (file != null) {
                file.sync();
            }
        } catch (IOException e) {
            throw Queues.failure("sync", directory, e);
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(this::sync, file, queue, progress);
    }

    private void resume(long source) {
        Tailer tailer = new Tailer(directory, queue);
        long lastIndex = tailer.readLast();
        if (lastIndex >= 0) {
            time = Math.max(time, tailer.excerpt.time());
        }
        progress.resume(source, lastIndex, tailer.excerpt);
        tailer.close();
    }

    /** Has Chronicle move to the file of the present cycle, by beginning an excerpt and dropping it. */
    private CycleFile roll() {
        try {
            CycleFile.checkRoom(directory);
            try (DocumentContext nothing = appender.writingDocument()) {
                nothing.rollbackOnClose();
                end = writePosition();
            }
            sync();
            CycleFile next = new CycleFile(directory, appender.currentFile(), end);
            CloseHelper.quietClose(file);
            file = next;
            long cycleMillis = queue.rollCycle().lengthInMillis();
            rollTime = (queue.epoch() + (appender.cycle() + 1) * cycleMillis) * NANOS_PER_MILLI;
            return next;
        } catch (IOException e) {
            throw Queues.failure("begin a file of", directory, e);
        }
    }

    private long writePosition() {
        return appender.wire().bytes().writePosition();
    }

    private MailboxException tooLarge(Message message) {
        return new MailboxException("the journal " + directory + " takes messages of up to " + Excerpt.MAX_PAYLOAD
                + " bytes, but the one at position " + message.position() + " of slot " + message.slot() + " has "
                + message.length() + "; it stays until you receive or skip it");
    }
}
