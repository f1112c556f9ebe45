package io.pigeonhole.journal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/**
 * Reads a journal back, in the order of its recording, into the handler that took the messages live. A journal may have
 * any number of replayers, with or without a recorder, and they write nothing.
 *
 * <pre>{@code
 * try (Replayer replayer = Replayer.open(Path.of("orders.journal"))) {
 *     replayer.startAt(Instant.parse("2026-03-02T09:30:00Z")).replay(onOrder);
 *     while (following) {
 *         replayer.receive(onOrder, Duration.ofSeconds(1));
 *     }
 * }
 * }</pre>
 *
 * A message whose handler throws or defers it stays for the next call.
 */
public final class Replayer implements AutoCloseable {
    private static final int MAX_PER_POLL = 256;
    private static final long MAX_NAP_NANOS = 1_000_000;

    private final Path directory;
    private final SingleChronicleQueue queue;
    private final Tailer tailer;
    private final Excerpt excerpt;
    private final IdleStrategy idle = new BackoffIdleStrategy(100, 10, 10_000, MAX_NAP_NANOS);

    /** Whether {@link #excerpt} has yet to be handled. */
    private boolean inHand;

    private boolean failed;
    private boolean deferred;
    private long startTime = Long.MIN_VALUE;
    private boolean paced;
    private boolean paceIsSet;

    /** What turns a recorded time into the {@link System#nanoTime} at which its message is due. */
    private long paceOffset;

    private volatile boolean closed;

    private Replayer(Path directory, SingleChronicleQueue queue) {
        this.directory = directory;
        this.queue = queue;
        this.tailer = new Tailer(directory, queue);
        this.excerpt = tailer.excerpt;
    }

    /**
     * Opens a journal at its start, to replay at full speed.
     *
     * @param journal the directory that a recorder was given
     * @return the replayer, which the caller closes
     * @throws MailboxException if there is no journal, or a JVM flag is missing, which it then gives
     */
    public static Replayer open(Path journal) {
        Queues.checkFlags();
        Path directory = journal.toAbsolutePath();
        if (!Files.exists(directory.resolve(Queues.METADATA))) {
            throw new MailboxException("there is no journal at " + directory + "; give the recorder's directory");
        }
        try {
            return new Replayer(
                    directory, Queues.builder(directory).readOnly(true).build());
        } catch (RuntimeException e) {
            throw Queues.failure("open", directory, e);
        }
    }

    /**
     * Makes a handler that sends each message to a mailbox under its first sender's name, and waits for room. Each name
     * takes a slot until the mailbox is closed. For a topic, use {@code message -> publisher.publish(message, timeout)}.
     *
     * @param mailbox where the messages go; no live sender may have one of the names
     * @param timeout how long each message may wait for room
     * @return a handler for one thread at a time, which throws what {@link Sender#send(Message, Duration)} does
     */
    public static MessageHandler into(Mailbox mailbox, Duration timeout) {
        Map<String, Sender> senders = new HashMap<>();
        return message -> {
            String name = message.senderName();
            Sender sender = senders.get(name);
            if (sender == null) {
                sender = name.isEmpty() ? mailbox.sender() : mailbox.sender(name);
                senders.put(name, sender);
            }
            sender.send(message, timeout);
        };
    }

    /**
     * Moves to the first message that was recorded at a time or after it.
     *
     * @param time any time, past or future
     * @return this replayer
     */
    public synchronized Replayer startAt(Instant time) {
        checkOpen();
        long nanos = NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
        return moved(tailer.readUpTo(nanos), nanos);
    }

    /**
     * Moves to the message with an index.
     *
     * @param index what {@link #index} gave, or Chronicle's tools show. Indexes grow, with a jump at each new file
     * @return this replayer
     * @throws IllegalArgumentException if no message has that index, in which case the replayer is at the start
     */
    public synchronized Replayer startAt(long index) {
        checkOpen();
        if (index < 0 || !tailer.readAt(index)) {
            startAt(Instant.EPOCH);
            throw new IllegalArgumentException(
                    "no message of the journal " + directory + " has the index 0x" + Long.toHexString(index)
                            + (inHand ? "; its first has 0x" + Long.toHexString(tailer.index()) : "; it is empty"));
        }
        return moved(true, Long.MIN_VALUE);
    }

    /**
     * Keeps the recorded gaps between messages from now on. The next message is due at once.
     *
     * @return this replayer
     */
    public Replayer atRecordedPace() {
        paced = true;
        paceIsSet = false;
        return this;
    }

    /**
     * Handles the messages that are due, up to 256. It never waits.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @return how many messages were handled
     * @throws MailboxException if the queue holds something that no recorder wrote; the next call goes on behind it
     * @throws IllegalStateException if the replayer is closed
     */
    public synchronized int poll(MessageHandler handler) {
        Objects.requireNonNull(handler, "handler");
        deferred = false;
        int handled = 0;
        while (handled < MAX_PER_POLL && hasNext() && isDue() && deliver(handler)) {
            handled++;
        }
        return handled;
    }

    /**
     * As {@link #poll}, but waits until a message is due or is recorded: the way to follow a live journal. No bell rings
     * for it, so it naps for up to a millisecond.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @param timeout how long to wait for the first message
     * @return how many messages were handled: 0 after the timeout or a {@link Message#defer}
     * @throws MailboxException as {@link #poll} does, or if the thread is interrupted
     * @throws IllegalStateException if the replayer is closed
     */
    public int receive(MessageHandler handler, Duration timeout) {
        long patience = NANOSECONDS.convert(timeout);
        long start = System.nanoTime();
        idle.reset();
        int handled;
        while ((handled = poll(handler)) == 0 && !deferred && System.nanoTime() - start < patience) {
            pause();
        }
        return handled;
    }

    /**
     * Handles every message up to the journal's end, and returns there. It offers a deferred message again.
     *
     * @param handler takes each message, on this thread; what it throws reaches the caller
     * @return how many messages were handled
     * @throws MailboxException as {@link #poll} does, or if the thread is interrupted
     * @throws IllegalStateException if the replayer is closed
     */
    public long replay(MessageHandler handler) {
        long total = 0;
        while (true) {
            int handled = poll(handler);
            total += handled;
            if (handled > 0) {
                idle.reset();
            } else if (inHand) {
                pause();
            } else {
                return total;
            }
        }
    }

    /**
     * Goes past the message whose handler threw last.
     *
     * @return false if there is none, or it has been handled since
     */
    public boolean skipFailed() {
        boolean found = failed;
        inHand &= !found;
        failed = false;
        return found;
    }

    /** {@return Chronicle's index of the message in hand, for a handler to ask} */
    public long index() {
        return tailer.index();
    }

    /** {@return when the message in hand was recorded, for a handler to ask} */
    public Instant time() {
        return Instant.ofEpochSecond(0, excerpt.time());
    }

    /** Closes the journal's files, from any thread. A handler that is running finishes first, and its call throws. */
    @Override
    public void close() {
        closed = true;
        synchronized (this) {
            queue.close();
        }
    }

    private Replayer moved(boolean found, long time) {
        inHand = found;
        startTime = time;
        failed = false;
        paceIsSet = false;
        return this;
    }

    /** The tailer reads by address, so it must not run once the files are unmapped. */
    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("the replayer of " + directory + " is closed; open another");
        }
    }

    private boolean hasNext() {
        checkOpen();
        while (!inHand && tailer.read()) {
            inHand = excerpt.time() >= startTime;
        }
        return inHand;
    }

    private boolean isDue() {
        if (paced && !paceIsSet) {
            paceOffset = System.nanoTime() - excerpt.time();
            paceIsSet = true;
        }
        return !paced || System.nanoTime() - paceOffset >= excerpt.time();
    }

    private boolean deliver(MessageHandler handler) {
        boolean repeat = failed;
        failed = true;
        deferred = !excerpt.deliver(handler, repeat);
        failed = deferred && repeat;
        inHand = deferred;
        return !deferred;
    }

    private void pause() {
        if (Thread.currentThread().isInterrupted()) {
            throw new MailboxException("interrupted while waiting on the journal " + directory);
        }
        idle.idle();
    }
}
