package io.pigeonhole;

import io.pigeonhole.internal.waiting.Backoff;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A sender for pools and virtual threads. Each thread's messages keep their order. Threads take turns by a lock that is
 * held for one copy, and never while waiting for the receiver.
 */
public final class SharedSender implements AutoCloseable {
    private final Sender sender;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong refusals = new AtomicLong();

    SharedSender(Sender sender) {
        this.sender = sender;
    }

    /** Takes over a sender, which must not be used directly afterwards. A second call returns the same object. */
    public static SharedSender of(Sender sender) {
        return sender.share();
    }

    /** See {@link Sender#trySend(int, ByteBuffer, int, int)}. A refusal is counted. */
    public long trySend(int tag, ByteBuffer src, int offset, int length) {
        return count(write(tag, src, offset, length));
    }

    /** See {@link Sender#trySend(int, byte[], int, int)}. A refusal is counted. */
    public long trySend(int tag, byte[] src, int offset, int length) {
        return count(write(tag, src, offset, length));
    }

    /** See {@link Sender#trySend(int, DirectBuffer, int, int)}. A refusal is counted. */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        return count(write(tag, src, offset, length));
    }

    /** See {@link Sender#send(byte[])}. */
    public long send(byte[] payload) {
        return send(0, payload, 0, payload.length, Backoff.FOREVER);
    }

    /** See {@link Sender#send(int, ByteBuffer, int, int, Duration)}. Waiting does not count as a refusal. */
    public long send(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position;
        for (Backoff wait = null; (position = write(tag, src, offset, length)) == Sender.FULL; ) {
            wait = awaitRoom(wait, timeout);
        }
        return position;
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an array. */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position;
        for (Backoff wait = null; (position = write(tag, src, offset, length)) == Sender.FULL; ) {
            wait = awaitRoom(wait, timeout);
        }
        return position;
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an Agrona buffer. */
    public long send(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position;
        for (Backoff wait = null; (position = write(tag, src, offset, length)) == Sender.FULL; ) {
            wait = awaitRoom(wait, timeout);
        }
        return position;
    }

    /** How many calls of {@code trySend} have returned {@link Sender#FULL}. */
    public long refusals() {
        return refusals.get();
    }

    /** See {@link Sender#isHandled}. */
    public boolean isHandled(long position) {
        return sender.isHandled(position);
    }

    /** See {@link Sender#awaitHandled}. */
    public void awaitHandled(long position, Duration timeout) {
        sender.awaitHandled(position, new Backoff().begin(timeout));
    }

    /** See {@link Sender#hasReceiver}. */
    public boolean hasReceiver() {
        return sender.hasReceiver();
    }

    /** See {@link Sender#maxMessageBytes}. */
    public int maxMessageBytes() {
        return sender.maxMessageBytes();
    }

    /** Closes the sender. Threads that wait for room get an {@code IllegalStateException}. */
    @Override
    public void close() {
        sender.close();
    }

    /** Pauses once. Each waiting thread needs a wait of its own, which its first pause makes. */
    private Backoff awaitRoom(@Nullable Backoff begun, Duration timeout) {
        Backoff wait = begun != null ? begun : new Backoff().begin(timeout);
        sender.awaitRoom(wait);
        return wait;
    }

    private long write(int tag, ByteBuffer src, int offset, int length) {
        lock.lock();
        try {
            return sender.trySend(tag, src, offset, length);
        } finally {
            lock.unlock();
        }
    }

    private long write(int tag, byte[] src, int offset, int length) {
        lock.lock();
        try {
            return sender.trySend(tag, src, offset, length);
        } finally {
            lock.unlock();
        }
    }

    private long write(int tag, DirectBuffer src, int offset, int length) {
        lock.lock();
        try {
            return sender.trySend(tag, src, offset, length);
        } finally {
            lock.unlock();
        }
    }

    private long count(long position) {
        if (position == Sender.FULL) {
            refusals.incrementAndGet();
        }
        return position;
    }
}
