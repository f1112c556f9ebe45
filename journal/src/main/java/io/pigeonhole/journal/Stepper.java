package io.pigeonhole.journal;

import static net.openhft.chronicle.core.UnsafeMemory.MEMORY;
import static net.openhft.chronicle.wire.Wires.SPB_HEADER_SIZE;

import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesUtil;
import net.openhft.chronicle.wire.Wires;

/**
 * Steps from an excerpt that Chronicle's tailer has found to the ones behind it, by their length words, at a fraction of
 * the tailer's cost. It leaves all else to the tailer: an index, a file's end and the next mapping.
 *
 * <p>The mapping is the tailer's, so {@link #leave} must be called before the tailer moves or closes.
 */
final class Stepper {
    enum Step {
        FOUND,
        NOT_WRITTEN_YET,
        ASK_TAILER
    }

    /** The address that offset 0 of the file would have. */
    private long base;

    /** An excerpt that lies wholly below this offset is in the mapping. */
    private long limit;

    private long offset;
    private long size;

    /** Stands at the excerpt that the tailer has opened. */
    void enter(Bytes<?> excerpt) {
        offset = excerpt.readPosition();
        size = excerpt.readRemaining();
        base = excerpt.addressForRead(offset) - offset;
        limit = excerpt.bytesStore().safeLimit();
    }

    void leave() {
        limit = 0;
    }

    Step step() {
        long end = offset + size;
        long start = end + BytesUtil.padOffset(end) + SPB_HEADER_SIZE;
        if (start >= limit) {
            return Step.ASK_TAILER;
        }
        int header = MEMORY.readVolatileInt(base + start - SPB_HEADER_SIZE);
        if (Wires.isReadyData(header) && start + Wires.lengthOf(header) < limit) {
            offset = start;
            size = Wires.lengthOf(header);
            return Step.FOUND;
        }
        return Wires.isNotComplete(header) && !Wires.isEndOfFile(header) ? Step.NOT_WRITTEN_YET : Step.ASK_TAILER;
    }

    long address() {
        return base + offset;
    }

    long size() {
        return size;
    }
}
