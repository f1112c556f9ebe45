package io.pigeonhole.layout;

/**
 * What a topic's publishers count for onlookers, in a line that no subscriber reads.
 *
 * <pre>
 *    0  refusals   how many messages and claims found the ring full
 * </pre>
 */
public final class PublisherCounts {
    public static final int BYTES = 2 * Frame.LINE;

    private static final int REFUSALS = 0;

    private final Region region;

    public PublisherCounts(Region region) {
        this.region = region;
    }

    public long refusals() {
        return region.getLongAcquire(REFUSALS);
    }

    public void countRefusal() {
        region.putLongRelease(REFUSALS, refusals() + 1);
    }
}
