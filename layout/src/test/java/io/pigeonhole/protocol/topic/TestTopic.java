package io.pigeonhole.protocol.topic;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.TopicGeometry;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A topic in private memory, in which each byte of a payload follows from the message's number. */
final class TestTopic {
    static final int RING_BYTES = 4096;

    final TopicMemory memory;
    TopicWriter writer;

    TestTopic(int latestTags, int latestBytes) {
        TopicGeometry geometry = new TopicGeometry(4, RING_BYTES, latestTags, latestBytes);
        memory = new TopicMemory(geometry, region(geometry.controlBytes()), IllegalStateException::new);
        writer = new TopicWriter(memory);
    }

    TopicReader join(int seat, int kind, boolean fromOldest) {
        return new Subscription(memory, seat).join(kind, fromOldest, "", 1);
    }

    /** Claims room and fills all of it. */
    boolean fill(int claimed) {
        int at = writer.claim(claimed);
        for (int i = 0; at != TopicWriter.FULL && i < claimed; i++) {
            memory.ring.putByte(at + i, (byte) (writer.published() + 1 + i));
        }
        return at != TopicWriter.FULL;
    }

    boolean publish(int tag, int size, int claimed) {
        if (!fill(claimed)) {
            return false;
        }
        writer.commit(tag, size, claimed);
        writer.prepareNext(size);
        return true;
    }

    /** Reads up to so many messages, checks that they are whole, and returns their numbers. */
    static List<Long> read(TopicReader reader, int limit) {
        List<Long> numbers = new ArrayList<>();
        while (numbers.size() < limit && reader.next()) {
            for (int i = 0; i < reader.size(); i++) {
                assertEquals((byte) (reader.number() + i), reader.payloads().getByte(reader.payloadOffset() + i));
            }
            numbers.add(reader.number());
            reader.advance();
        }
        if (numbers.size() < limit) {
            reader.tidy();
        }
        return numbers;
    }

    private static Region region(int bytes) {
        return new Region(
                ByteBuffer.allocateDirect(bytes + 128).alignedSlice(64).slice(0, bytes));
    }
}
