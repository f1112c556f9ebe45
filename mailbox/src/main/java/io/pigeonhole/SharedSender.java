package io.pigeonhole;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import org.agrona.DirectBuffer;

/**
 * A sender for pools and virtual threads. Each thread's messages keep their order. Threads take turns by a lock that is
 * held for one copy, and never while waiting for the receiver.
 */
public final class SharedSender implements AutoCloseable {
    private final Sender sender;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong refusals = new AtomicLong();

    private SharedSender(Sender sender) {
        this.sender = sender;
    }

    /** Takes over a sender, which must not be used directly afterwards. */
    public static SharedSender of(Sender sender) {
        sender.gate.checkOpen();
        return new SharedSender(sender);
    }

    /** See {@link Sender#trySend(int, ByteBuffer, int, int)}. A refusal is counted. */
    public long trySend(int tag, ByteBuffer src, int offset, int length) {
        lock.lock();
        try {
            return count(sender.trySend(tag, src, offset, length));
        } finally {
            lock.unlock();
        }
    }

    /** See {@link Sender#trySend(int, byte[], int, int)}. A refusal is counted. */
    public long trySend(int tag, byte[] src, int offset, int length) {
        lock.lock();
        try {
            return count(sender.trySend(tag, src, offset, length));
        } finally {
            lock.unlock();
        }
    }

    /** See {@link Sender#trySend(int, DirectBuffer, int, int)}. A refusal is counted. */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        lock.lock();
        try {
            return count(sender.trySend(tag, src, offset, length));
        } finally {
            lock.unlock();
        }
    }

    /** See {@link Sender#send(byte[])}. */
    public long send(byte[] payload) {
        return send(0, payload, 0, payload.length, Wait.FOREVER);
    }

    /** See {@link Sender#send(int, byte[], int, int, Duration)}. Waiting does not count as a refusal. */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        Wait wait = null;
        while (true) {
            lock.lock();
            try {
                long position = sender.trySend(tag, src, offset, length);
                if (position != Sender.FULL) {
                    return position;
                }
            } finally {
                lock.unlock();
            }
            if (wait == null) {
                wait = new Wait().begin(timeout);
            }
            sender.awaitRoom(wait);
        }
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
        sender.awaitHandled(position, new Wait().begin(timeout));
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

    private long count(long position) {
        if (position == Sender.FULL) {
            refusals.incrementAndGet();
        }
        return position;
    }
}
