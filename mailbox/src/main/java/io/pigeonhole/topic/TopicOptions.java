package io.pigeonhole.topic;

import static io.pigeonhole.internal.topic.StatedTopic.UNSTATED;

import io.pigeonhole.internal.topic.StatedTopic;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.TopicGeometry;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a new topic gets. An existing one must have every option that is stated, and may have any value of the others.
 * Immutable.
 */
public final class TopicOptions {
    private static final TopicOptions DEFAULTS = new TopicOptions(UNSTATED, UNSTATED, UNSTATED, UNSTATED, null);

    final StatedTopic stated;

    private TopicOptions(int subscribers, int ringBytes, int latestTags, int latestBytes, @Nullable String group) {
        if (ringBytes != UNSTATED && latestBytes > Ring.maxMessageBytes(ringBytes)) {
            throw new IllegalArgumentException("a latest table for messages of " + latestBytes + " bytes needs a ring"
                    + " of " + StatedTopic.ringBytesFor(latestBytes) + " bytes or more, not " + ringBytes);
        }
        this.stated = new StatedTopic(subscribers, ringBytes, latestTags, latestBytes, group);
    }

    static TopicOptions of(TopicGeometry geometry) {
        return new TopicOptions(
                geometry.subscribers(), geometry.ringBytes(), geometry.latestTags(), geometry.latestBytes(), null);
    }

    /**
     * States nothing. A new topic gets 64 seats, a ring of 1 MiB and no latest table, and is private to its user.
     *
     * @return options that accept any existing topic
     */
    public static TopicOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets the number of seats, from 1 to 1,024. Each subscriber takes one, and a named cursor keeps its own.
     *
     * @param subscribers how many subscribers can be attached at once
     * @return a copy with this option
     * @throws IllegalArgumentException if the number is out of range
     */
    public TopicOptions withSubscribers(int subscribers) {
        if (!TopicGeometry.isValidSubscribers(subscribers)) {
            throw new IllegalArgumentException(
                    "subscribers must be from 1 to " + TopicGeometry.MAX_SUBSCRIBERS + ", not " + subscribers);
        }
        return new TopicOptions(
                subscribers, stated.ringBytes(), stated.latestTags(), stated.latestBytes(), stated.group());
    }

    /**
     * Sets the size of the ring, and so how far a subscriber can fall behind. A message may fill a quarter of it.
     *
     * @param ringBytes a power of two from 4 KiB to 1 GiB
     * @return a copy with this option
     * @throws IllegalArgumentException if the size is none of those, or too small for the latest table's messages
     */
    public TopicOptions withRingBytes(int ringBytes) {
        if (!Geometry.isValidSlotBytes(ringBytes)) {
            throw new IllegalArgumentException("ring bytes must be a power of two from " + Geometry.MIN_SLOT_BYTES
                    + " to " + Geometry.MAX_SLOT_BYTES + ", not " + ringBytes);
        }
        return new TopicOptions(
                stated.subscribers(), ringBytes, stated.latestTags(), stated.latestBytes(), stated.group());
    }

    /**
     * Keeps the newest message of each tag in a table, for {@link Delivery#LATEST}. Every message must then fit it. The
     * table takes about {@code 2 * tags * (maxBytes + 64)} bytes, and 512 MiB at most.
     *
     * @param tags how many tags there are; they run from 0 to one less
     * @param maxBytes the largest payload
     * @return a copy with this option
     * @throws IllegalArgumentException if a number is below 1, or the table or a message would be too large
     */
    public TopicOptions withLatest(int tags, int maxBytes) {
        if (!TopicGeometry.isValidLatest(tags, maxBytes)) {
            throw new IllegalArgumentException("a latest table cannot have " + tags + " tags of " + maxBytes
                    + " bytes; both must be 1 or more, and 2 * tags * (bytes + 64) must stay below "
                    + TopicGeometry.MAX_LATEST_TABLE_BYTES);
        }
        return new TopicOptions(stated.subscribers(), stated.ringBytes(), tags, maxBytes, stated.group());
    }

    /**
     * Shares the topic with a Unix group, by name or number. Its members must be able to reach the directory.
     *
     * @param group the group, which is looked up when the topic is opened
     * @return a copy with this option
     * @throws IllegalArgumentException if the group is blank
     */
    public TopicOptions withUnixGroup(String group) {
        if (group.isBlank()) {
            throw new IllegalArgumentException("the Unix group is blank; give its name or number");
        }
        return new TopicOptions(
                stated.subscribers(), stated.ringBytes(), stated.latestTags(), stated.latestBytes(), group);
    }

    /** {@return the number of seats: as stated, or else what a new topic gets} */
    public int subscribers() {
        return stated.geometry().subscribers();
    }

    /** {@return the size of the ring in bytes: as stated, or else what a new topic gets} */
    public int ringBytes() {
        return stated.geometry().ringBytes();
    }

    /** {@return the number of tags in the latest table, or 0 if no table is stated} */
    public int latestTags() {
        return stated.latestTags();
    }

    /** {@return the largest payload in the latest table, or 0 if no table is stated} */
    public int latestBytes() {
        return stated.latestBytes();
    }

    /** {@return the Unix group, if one was stated} */
    public Optional<String> unixGroup() {
        return Optional.ofNullable(stated.group());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TopicOptions that && stated.equals(that.stated);
    }

    @Override
    public int hashCode() {
        return stated.hashCode();
    }

    /** Lists the stated options. */
    @Override
    public String toString() {
        return stated.toString();
    }
}
