package io.pigeonhole.topic;

/** What happens to a subscriber that is slower than the publisher. One topic can serve all three at once. */
public enum Delivery {
    /**
     * It misses the messages that were overwritten, counts them exactly, and goes on at the oldest one that is left. It
     * never holds the publisher.
     */
    LOSSY,

    /** It misses nothing: the publisher waits for it once the ring is full. It reads each message in place. */
    LOSSLESS,

    /**
     * It gets, for each tag, the newest message that it has not seen, and starts with those of all tags. There is no
     * order between tags. It never holds the publisher. The topic needs {@link TopicOptions#withLatest}.
     */
    LATEST
}
