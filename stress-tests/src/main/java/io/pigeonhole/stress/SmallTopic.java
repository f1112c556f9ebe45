package io.pigeonhole.stress;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.protocol.topic.Subscription;
import io.pigeonhole.protocol.topic.TopicMemory;
import io.pigeonhole.protocol.topic.TopicReader;
import io.pigeonhole.protocol.topic.TopicWriter;
import java.util.concurrent.ThreadLocalRandom;

/** A topic with one seat, whose ring keeps three messages. Each word of a payload is the message's number. */
final class SmallTopic {
    static final int SIZE = 248;
    static final int KEPT = 3;

    private static final int RING_BYTES = 1024;

    final TopicMemory memory;
    private final TopicWriter writer;

    SmallTopic(boolean withLatest, int messages) {
        TopicGeometry geometry = new TopicGeometry(1, RING_BYTES, withLatest ? 1 : 0, withLatest ? SIZE : 0);
        memory = new TopicMemory(geometry, Slab.take(geometry.controlBytes()), IllegalStateException::new);
        writer = new TopicWriter(memory);
        for (int i = 0; i < messages; i++) {
            publish();
        }
    }

    TopicReader join(int kind) {
        return new Subscription(memory, 0).join(kind, true, "", 0);
    }

    boolean publish() {
        if (!publishOnly()) {
            return false;
        }
        writer.prepareNext(SIZE);
        return true;
    }

    /** Stops after the trailer, where a publisher looks for sleepers. */
    boolean publishOnly() {
        int at = writer.claim(SIZE);
        if (at == TopicWriter.FULL) {
            return false;
        }
        for (int i = 0; i < SIZE; i += Long.BYTES) {
            memory.ring.putLong(at + i, writer.published() + 1);
        }
        writer.publish(0, SIZE);
        return true;
    }

    /** What a reader finds next. */
    static String next(TopicReader reader) {
        return reader.next() ? describe(reader.payloads(), reader.payloadOffset(), reader.number()) : "NOTHING";
    }

    static String describe(Region payloads, int offset, long number) {
        for (int i = 0; i < SIZE; i += Long.BYTES) {
            if (payloads.getLong(offset + i) != number) {
                return "TORN";
            }
        }
        return Long.toString(number);
    }

    /** Shifts one actor against the other, whose steps take longer. */
    static void dither(int maxSpins) {
        for (int i = ThreadLocalRandom.current().nextInt(maxSpins); i > 0; i--) {
            Thread.onSpinWait();
        }
    }
}
