package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One slot in private memory, with both of its ends. */
final class TestSlot {
    final Ring ring;
    final SlotState state = new SlotState(memory(SlotState.BYTES));
    SlotWriter writer;
    SlotReader reader;

    TestSlot(int number, int capacity) {
        ring = new Ring(memory(capacity));
        writer = new SlotWriter(ring, state, 0);
        reader = new SlotReader(number, ring, state);
    }

    static Region memory(int bytes) {
        return new Region(ByteBuffer.allocateDirect(bytes + 64).alignedSlice(64).slice(0, bytes));
    }

    /** Claims room and fills it with words that would pass for trailers. */
    boolean scribble(int size) {
        int at = writer.claim(size);
        for (int i = 0; at != SlotWriter.FULL && i + Long.BYTES <= size; i += Long.BYTES) {
            ring.putLong(at + i, Frame.message(0xBAD, 1));
        }
        return at != SlotWriter.FULL;
    }

    boolean send(int tag, int size) {
        return scribble(size) && writer.publish(tag, size) > 0;
    }

    List<Integer> drainTags() {
        List<Integer> tags = new ArrayList<>();
        while (reader.next()) {
            tags.add(reader.tag());
            reader.advance();
            reader.commit();
        }
        return tags;
    }

    void replaceWriter() {
        writer = new SlotWriter(ring, state, SlotRecovery.takeOver(ring, state));
    }

    void replaceReader() {
        reader = new SlotReader(reader.slot(), ring, state);
    }
}
