package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Mark;
import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SubscriberState;
import io.pigeonhole.layout.SubscriberTable;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic's ring. A lossless reader keeps the publisher off with its cursor, and shows each payload in place. A
 * lossy one copies the payload, and then checks that the publisher has not come round meanwhile.
 */
final class RingReader extends TopicReader {
    private static final int MAX_WATCHED = 5 * LINE;

    private final TopicMemory memory;
    private final Ring ring;
    private final Mark oldest;
    private final Mark recent;
    private final RingWalk walk;
    private final @Nullable Region copy;
    private final boolean named;
    private final int maxSize;
    private final int chunk;
    private long position;
    private long count;
    private long end;

    /** A message that ends here or before does not wrap. */
    private long limit;

    /** The length of the last message's frame, which is the best guess at that of the next. */
    private int stride = LINE;

    /** Where the reader stood at the last {@link #tidy}. */
    private long idleAt = -1;

    @SuppressWarnings("unused") // keeps the JIT from dropping the loads
    private long prefetched;

    /** Starts where the walk stands, and keeps it. */
    RingReader(TopicMemory memory, SubscriberState state, int kind, RingWalk start) {
        super(state);
        this.memory = memory;
        this.ring = memory.ring;
        this.oldest = memory.oldest;
        this.recent = memory.recent;
        this.walk = start;
        this.maxSize = memory.latest == null ? ring.maxMessageBytes() : memory.latest.maxBytes;
        this.copy = kind == SubscriberTable.LOSSY ? newCopy(maxSize) : null;
        this.named = kind == SubscriberTable.NAMED_CURSOR;
        this.chunk = memory.chunk;
        this.position = start.position;
        this.count = start.count;
        this.repeat = state.delivered() > count ? count + 1 : 0;
    }

    @Override
    public Region payloads() {
        return copy == null ? ring : copy;
    }

    @Override
    public boolean next() {
        long found = ring.trailerAcquire(position); // [frame] acquire
        if (found == 0) {
            return isPassed() && nextSlowly();
        }
        // The frame's end comes from the guess and not from the trailer, so the processor can fetch the payload early.
        int guess = stride;
        boolean guessed =
                Frame.bytes(Frame.size(found)) == guess && Frame.isMessage(found, maxSize) && position + guess <= limit;
        return (guessed && hold(found, guess)) || nextSlowly();
    }

    @Override
    public void advance() {
        state.putHandledRelease(number);
        moveTo(end, number);
    }

    @Override
    public boolean isCaughtUp() {
        return ring.trailerAcquire(position) == 0 && !isPassed();
    }

    /** Loads the trailer behind the next frame, once, and watches all the lines of a frame of a few. */
    @Override
    public void tidy() {
        if (idleAt != position) {
            idleAt = position;
            state.putCursorRelease(position); // [cursor] release
            prefetched = ring.trailer(position + stride);
        }
        if (stride > LINE && stride <= MAX_WATCHED) {
            prefetched = ring.prefetchForReading(position, stride);
        }
    }

    @Override
    public void markDelivered() {
        if (named) {
            state.putDeliveredRelease(number);
            VarHandle.storeStoreFence(); // before anything that the handler does
        }
    }

    @Override
    public void defer() {
        if (!isRepeat()) {
            state.putDeliveredRelease(count);
        }
    }

    /** Whether the publisher is known to be further on, in which case an empty trailer is not the end. */
    private boolean isPassed() {
        return recent.positionAcquire() > position; // [lap] after an empty trailer: recent is never below oldest
    }

    /** Returns false if the frame was overwritten meanwhile. */
    private boolean hold(long found, int bytes) {
        tag = Frame.tag(found);
        size = Frame.size(found);
        number = count + 1;
        end = position + bytes;
        if (Ring.needsPrefetch(bytes) && idleAt != position) { // it speeds a stream, and delays a lone message
            prefetched = ring.prefetchForReading(position, bytes);
        }
        if (copy == null) {
            offset = ring.payloadOffset(end);
            return true;
        }
        PayloadCopy.copy(copy, 0, ring, ring.payloadOffset(end), size);
        VarHandle.loadLoadFence(); // [lap] the subscriber's fence
        return oldest.positionAcquire() <= position;
    }

    /** Meets another length, padding, garbage, the wrap or the publisher. */
    private boolean nextSlowly() {
        walk.position = position;
        walk.count = count;
        for (boolean again = false; ; again = true) {
            long found = peek();
            if (found == 0) {
                return false;
            }
            stride = Frame.bytes(Frame.size(found));
            limit = ring.nextWrap(position);
            if (hold(found, stride)) {
                return true;
            }
            if (again) {
                walk.skipTo(recent); // the oldest frame is the next to go, and may never last through a copy
            }
        }
    }

    private long peek() {
        long found = walk.peek();
        if (found != 0 && Frame.size(found) > maxSize) {
            throw memory.damage.damaged("a frame");
        }
        long lost = walk.count - count;
        if (lost != 0) {
            if (copy == null) {
                throw memory.damage.damaged("a lossless subscriber's cursor");
            }
            state.putMissed(missed + lost);
            state.putHandledRelease(walk.count);
        }
        moveTo(walk.position, walk.count);
        missed += lost;
        return found;
    }

    /**
     * The cursor follows once a chunk, as a publisher that is waiting for room polls its line. No call comes between the
     * position and its count, so a stack overflow cannot part them.
     */
    private void moveTo(long next, long before) {
        if (TopicMemory.crossesChunk(position, next, chunk)) {
            state.putCursorRelease(next); // [cursor] release
        }
        position = next;
        count = before;
    }
}
