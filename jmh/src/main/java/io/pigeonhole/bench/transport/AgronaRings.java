package io.pigeonhole.bench.transport;

import io.pigeonhole.bench.worker.SharedWords;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** A one-to-one ring for each sender, which is Agrona's equivalent of a mailbox's slots. */
final class AgronaRings implements Transport {
    private static final Check.Words<DirectBuffer> WORDS = DirectBuffer::getLong;

    @Override
    public List<Outlet> outlets(Link link) throws IOException {
        List<Outlet> outlets = new ArrayList<>();
        for (OneToOneRingBuffer ring : open(link)) {
            outlets.add(payload -> ring.write(1, payload.agrona, 0, payload.length));
        }
        return outlets;
    }

    @Override
    public Inlet inlet(Link link, Check check) throws IOException {
        OneToOneRingBuffer[] rings = open(link);
        MessageHandler handler = (type, buffer, offset, length) -> check.message(WORDS, buffer, offset, length);
        return () -> {
            int messages = 0;
            for (OneToOneRingBuffer ring : rings) {
                messages += ring.read(handler, POLL_LIMIT);
            }
            return messages;
        };
    }

    private static OneToOneRingBuffer[] open(Link link) throws IOException {
        OneToOneRingBuffer[] rings = new OneToOneRingBuffer[link.senders()];
        int bytes = link.ringBytes() + RingBufferDescriptor.TRAILER_LENGTH;
        for (int i = 0; i < rings.length; i++) {
            rings[i] = new OneToOneRingBuffer(new UnsafeBuffer(SharedWords.map(Path.of(link.path() + "-" + i), bytes)));
        }
        return rings;
    }
}
