package io.pigeonhole.internal.topic;

import io.pigeonhole.internal.message.SendChecks;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.TopicGeometry;

/** The words for a message that a topic can never carry. */
public final class PublishLimits {
    private PublishLimits() {}

    /** Takes a tag and a length of which at least one is out of range. */
    public static IllegalArgumentException refusal(int tag, int length, TopicFiles files) {
        SendChecks.checkTag(tag);
        TopicGeometry geometry = files.geometry;
        int limit = geometry.maxMessageBytes();
        if (tag > geometry.maxTag()) {
            return new IllegalArgumentException("the tag " + tag + " is beyond the latest table of " + files
                    + ", which has tags from 0 to " + geometry.maxTag() + "; " + withLatest(tag + 1, limit));
        }
        if (length < 0) {
            return new IllegalArgumentException("the length must be from 0 to " + limit + ", not " + length);
        }
        String problem = "a message of " + length + " bytes is above the limit of " + limit + " in " + files;
        return new IllegalArgumentException(
                geometry.hasLatest()
                        ? problem + ", which its latest table sets; " + withLatest(geometry.latestTags(), length)
                        : problem + ", a quarter of the ring; " + withRing(StatedTopic.ringBytesFor(length)));
    }

    private static String withLatest(int tags, int maxBytes) {
        return TopicGeometry.isValidLatest(tags, maxBytes)
                ? "create the topic with TopicOptions.withLatest(" + tags + ", " + maxBytes + ") or more"
                : "use a topic without that table, as even the largest cannot hold it";
    }

    private static String withRing(long bytes) {
        return bytes <= Geometry.MAX_SLOT_BYTES
                ? "create the topic with TopicOptions.withRingBytes(" + bytes + ") or more"
                : "split it, as even the largest TopicOptions.withRingBytes cannot hold it";
    }
}
