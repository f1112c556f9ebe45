package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.directory.Wanted;
import io.pigeonhole.layout.TopicGeometry;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a caller has said about a topic. A number that is {@link #UNSTATED}, or a null group, accepts any. */
public record StatedTopic(
        int subscribers,
        int ringBytes,
        int latestTags,
        int latestBytes,
        @Nullable String group) implements Wanted<TopicGeometry> {
    private static final int DEFAULT_SUBSCRIBERS = 64;
    private static final int DEFAULT_RING_BYTES = 1 << 20;

    /** The smallest power of two of which a message of this size is at most a quarter. */
    public static long ringBytesFor(int messageBytes) {
        return Long.highestOneBit(Math.max(1, messageBytes - 1)) * 8;
    }

    @Override
    public TopicGeometry geometry() {
        return new TopicGeometry(
                subscribers == UNSTATED ? DEFAULT_SUBSCRIBERS : subscribers,
                ringBytes == UNSTATED ? (int) Math.max(DEFAULT_RING_BYTES, ringBytesFor(latestBytes)) : ringBytes,
                latestTags,
                latestBytes);
    }

    @Override
    public boolean accepts(TopicGeometry geometry) {
        return (subscribers == UNSTATED || subscribers == geometry.subscribers())
                && (ringBytes == UNSTATED || ringBytes == geometry.ringBytes())
                && (latestTags == UNSTATED
                        || (latestTags == geometry.latestTags() && latestBytes == geometry.latestBytes()));
    }

    @Override
    public Map<String, String> details() {
        return detailsOf(Map.of(
                "subscribers",
                subscribers,
                "ringBytes",
                ringBytes,
                "latestTags",
                latestTags,
                "latestBytes",
                latestBytes));
    }

    @Override
    public String toString() {
        return "defaults()"
                + (subscribers == UNSTATED ? "" : ".withSubscribers(" + subscribers + ")")
                + (ringBytes == UNSTATED ? "" : ".withRingBytes(" + ringBytes + ")")
                + (latestTags == UNSTATED ? "" : ".withLatest(" + latestTags + ", " + latestBytes + ")")
                + (group == null ? "" : ".withUnixGroup(" + group + ")");
    }
}
