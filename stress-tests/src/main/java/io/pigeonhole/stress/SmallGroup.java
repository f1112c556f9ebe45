package io.pigeonhole.stress;

import io.pigeonhole.layout.CollectiveMemory;
import io.pigeonhole.layout.Region;
import io.pigeonhole.protocol.group.Arrivals;

/** Two ranks' arrivals. A state has no room for their staging buffers, so one word in the header stands for them. */
final class SmallGroup {
    static final long FIRST = CollectiveMemory.FIRST_ARRIVAL;
    static final int DATA = 64;

    private static final int BYTES = 512;
    private static final int FIRST_WORD_OF_RANK_0 = Slab.offsetWrittenBy(
            region -> new CollectiveMemory(region, 2, CollectiveMemory.MIN_STAGING_BYTES).putWordRelease(0, FIRST, 1));

    final Region region = Slab.take(BYTES);
    final CollectiveMemory memory = new CollectiveMemory(region, 2, CollectiveMemory.MIN_STAGING_BYTES);
    final Arrivals alice = new Arrivals(memory, 0);
    final Arrivals bob = new Arrivals(memory, 1);

    /** Alice's first arrival, with no release. */
    void arrivePlainly(long value) {
        memory.putValue(0, FIRST, value);
        region.putLong(FIRST_WORD_OF_RANK_0, CollectiveMemory.word(FIRST, 0, false));
    }
}
