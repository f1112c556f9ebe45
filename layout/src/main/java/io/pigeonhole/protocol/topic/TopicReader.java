package io.pigeonhole.protocol.topic;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.SubscriberState;
import java.nio.ByteBuffer;

/** A subscriber's side of a topic, as a cursor: {@link #next} finds a message and {@link #advance} moves past it. */
public abstract sealed class TopicReader permits RingReader, LatestReader {
    final SubscriberState state;

    /** These describe the message that {@link #next} found. */
    int tag;

    int size;
    int offset;
    long number;

    /** A message that a handler may have seen, though it has not been passed. */
    long repeat;

    long missed;

    TopicReader(SubscriberState state) {
        this.state = state;
    }

    /** Memory of the reader's own, for a payload that the publisher may overwrite. */
    static Region newCopy(int maxSize) {
        int bytes = Frame.bytes(maxSize);
        return new Region(ByteBuffer.allocateDirect(bytes + Frame.LINE).alignedSlice(Frame.LINE));
    }

    /** Where the payloads are shown: always the same region. */
    public abstract Region payloads();

    /** Finds the next message. Until {@link #advance} it finds the same one, unless that has been overwritten. */
    public abstract boolean next();

    public abstract void advance();

    /** Whether {@link #next} has nothing to do. */
    public abstract boolean isCaughtUp();

    /** Prepares for the next message, for a caller with nothing better to do. */
    public void tidy() {}

    /** Records that a handler is about to see the message, if a successor could see it again. */
    public void markDelivered() {}

    /** The handler left the message untouched: it stays, and is no more a repeat than it was. */
    public void defer() {}

    /** The handler threw: the message stays, and will be a repeat. */
    public final void fail() {
        repeat = number;
    }

    public final boolean isRepeat() {
        return number == repeat;
    }

    public final long missed() {
        return missed;
    }

    public final int tag() {
        return tag;
    }

    public final int size() {
        return size;
    }

    public final int payloadOffset() {
        return offset;
    }

    public final long number() {
        return number;
    }
}
