package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotReader;
import io.pigeonhole.protocol.SlotWriter;

/** A slot of eight lines with the shipped writer and reader on it. Every word of a payload repeats its tag. */
final class Slot {
    static final int CAPACITY = 8 * LINE;

    /** The sizes of payloads. */
    static final int ONE_LINE = Frame.LINE_PAYLOAD;

    static final int TWO_LINES = ONE_LINE + LINE;
    static final int THREE_LINES = Ring.maxMessageBytes(CAPACITY);

    /** The tags of {@link Seen#FIRST} and {@link Seen#SECOND}. */
    static final int FIRST = 1;

    static final int SECOND = 2;

    /** Where the words of the state lie in {@link #words}. */
    static final int POSITION = Slab.offsetWrittenBy(region -> new SlotState(region).putPositionRelease(1));

    static final int HANDLED = Slab.offsetWrittenBy(region -> new SlotState(region).putHandledRelease(1));
    static final int FREED = Slab.offsetWrittenBy(region -> new SlotState(region).putFreedRelease(1));

    final Region memory = Slab.take(CAPACITY);
    final Region words = Slab.take(SlotState.BYTES);
    final Ring ring = new Ring(memory);
    final SlotState state = new SlotState(words);
    final SlotReader reader;
    SlotWriter writer = new SlotWriter(ring, state, 0);

    Slot() {
        this(0);
    }

    Slot(int number) {
        reader = new SlotReader(number, ring, state);
        writer.claim(0); // writes nothing, and spares the actors the look at freed
    }

    /** Claims room and writes a payload there. Returns false if the slot is full. */
    boolean write(int tag, int size) {
        int at = writer.claim(size);
        if (at == SlotWriter.FULL) {
            return false;
        }
        fill(at, size, tag);
        return true;
    }

    void fill(int at, int size, int tag) {
        for (int i = 0; i < size; i += Long.BYTES) {
            memory.putLong(at + i, tag);
        }
    }

    /** Sends a message. Returns false if the slot is full. */
    boolean send(int tag, int size) {
        boolean written = write(tag, size);
        if (written) {
            writer.publish(tag, size);
        }
        return written;
    }

    /** Reads the next message, and leaves it in the slot. */
    Seen peek() {
        if (!reader.next()) {
            return state.isInService() ? Seen.NOTHING : Seen.FAULT;
        }
        return read(reader.payloadOffset(), reader.size(), reader.tag());
    }

    Seen receive() {
        Seen seen = peek();
        if (seen != Seen.NOTHING && seen != Seen.FAULT) {
            pass();
        }
        return seen;
    }

    void pass() {
        reader.advance();
        reader.commit();
    }

    Seen read(int offset, int size, int tag) {
        for (int i = 0; i < size; i += Long.BYTES) {
            if (memory.getLong(offset + i) != tag) {
                return Seen.TORN;
            }
        }
        return tag == FIRST ? Seen.FIRST : Seen.SECOND;
    }

    /** Whether the slot is in service, with no word left in it that could be read as a trailer. */
    boolean isClean() {
        for (int start = 0; start < CAPACITY; start += LINE) {
            if (ring.trailerAcquire(start) != 0) {
                return false;
            }
        }
        return state.isInService();
    }

    /** Where in {@link #memory} the frame that starts at this position has its trailer. */
    int trailerOffset(long start) {
        return ring.payloadOffset(start + LINE) + ONE_LINE;
    }
}
