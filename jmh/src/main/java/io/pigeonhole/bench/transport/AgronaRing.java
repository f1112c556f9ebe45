package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.SharedWords;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** One of Agrona's ring buffers, in a mapped file. */
final class AgronaRing implements Transport {
    private static final Check.Words<DirectBuffer> WORDS = DirectBuffer::getLong;

    private final Function<AtomicBuffer, RingBuffer> kind;

    AgronaRing(Function<AtomicBuffer, RingBuffer> kind) {
        this.kind = kind;
    }

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        RingBuffer ring = open(link);
        return Collections.nCopies(link.senders(), payload -> ring.write(1, payload.agrona, 0, payload.length));
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        RingBuffer ring = open(link);
        MessageHandler handler = (type, buffer, offset, length) -> check.message(WORDS, buffer, offset, length);
        return () -> ring.read(handler, POLL_LIMIT);
    }

    private RingBuffer open(Link link) throws IOException {
        int bytes = link.sharedRingBytes() + RingBufferDescriptor.TRAILER_LENGTH;
        return kind.apply(new UnsafeBuffer(SharedWords.map(link.path(), bytes)));
    }
}
