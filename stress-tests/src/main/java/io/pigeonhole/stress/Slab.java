package io.pigeonhole.stress;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Direct memory for states, which come by the million: too fast for an allocation each. */
final class Slab {
    /** Memory is reused in turn, so this must hold all the {@link Harness#LIVE_STATES} at once. */
    private static final int BYTES = Harness.LIVE_STATES * 16384;

    private static final byte[] ZEROS = new byte[16384];
    private static final ThreadLocal<ByteBuffer> SLABS =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(BYTES).alignedSlice(LINE));

    private Slab() {}

    /** Zeroed memory on lines of its own. */
    static Region take(int bytes) {
        ByteBuffer slab = SLABS.get();
        int at = slab.remaining() < bytes ? 0 : slab.position();
        slab.put(at, ZEROS, 0, bytes).position(at + ((bytes + LINE - 1) & -LINE));
        return new Region(slab.slice(at, bytes));
    }

    /** Finds the word that a shipped accessor writes, so that a twin can write it plainly without copying a layout. */
    static int offsetWrittenBy(Consumer<Region> accessor) {
        Region region = take(ZEROS.length);
        accessor.accept(region);
        int offset = 0;
        while (region.getLong(offset) == 0) {
            offset += Long.BYTES;
        }
        return offset;
    }
}
