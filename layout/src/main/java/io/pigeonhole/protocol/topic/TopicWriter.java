package io.pigeonhole.protocol.topic;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.LatestTable;
import io.pigeonhole.layout.Ring;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The publisher's side of a topic. Each {@link #claim} that succeeds is followed by one {@link #publish},
 * {@link #commit} or {@link #abort}. After a message come {@link Sleepers#take} and then {@link #prepareNext}.
 *
 * <p>A message's trailer is all that records it. Its number follows from the frames, so no death can skip or repeat one.
 */
public final class TopicWriter {
    public static final int FULL = -1;

    private final TopicMemory memory;
    private final Ring ring;
    private final @Nullable LatestTable latest;
    private final Reclaimer reclaimer;
    private long position;
    private long count;

    /** Frames may end here or before without reclaiming or a thought for the wrap. */
    private long limit;

    private long nextChunk;

    /** Goes on behind the last publisher's frames, and finishes or erases whatever it was doing. */
    public TopicWriter(TopicMemory memory) {
        this.memory = memory;
        this.ring = memory.ring;
        this.latest = memory.latest;
        RingWalk walk = new RingWalk(memory).skipTo(memory.oldest);
        this.reclaimer = new Reclaimer(memory, walk.position);
        long lastTrailer = 0;
        long lastEnd = 0;
        for (long trailer; (trailer = walk.peek()) != 0; ) {
            walk.pass(trailer);
            reclaimer.remember(walk.position, walk.count);
            lastTrailer = trailer;
            lastEnd = walk.position;
        }
        position = walk.position;
        count = walk.count;
        if (memory.intent.positionAcquire() > position) {
            throw memory.damage.damaged("a position");
        }
        ring.clear(position, reclaimer.oldest() + ring.capacity());
        finishLatest(lastTrailer, lastEnd);
        reclaimer.remember(position, count);
        memory.recent.advance(position, count);
    }

    /** The number of the last message. */
    public long published() {
        return count;
    }

    /** The lowest cursor, as the last {@link #claim} that failed saw it. */
    public long slowestCursor() {
        return reclaimer.slowest();
    }

    /** The bytes that frames may take before a lossless subscriber must move on. */
    public int room() {
        return (int) (ring.limit(reclaimer.reclaimable()) - position);
    }

    /** Finds room for a payload, and returns its offset in the ring, or {@link #FULL}. */
    public int claim(int size) {
        int bytes = Frame.bytes(size);
        return position + bytes <= limit || makeRoom(bytes) ? ring.payloadOffset(position + bytes) : FULL;
    }

    /** Publishes a message of the size that was claimed, and returns its number. */
    public long publish(int tag, int size) {
        append(Frame.message(tag, size), Frame.bytes(size));
        return number(tag, size);
    }

    /** Publishes the first {@code size} bytes of a claim, and returns the message's number. */
    public long commit(int tag, int size, int claimedSize) {
        int claimed = Frame.bytes(claimedSize);
        int unused = claimed - Frame.bytes(size);
        if (unused == 0) {
            return publish(tag, size);
        }
        // The payload lies at the low end, so the message is the second frame. The padding reveals both at once.
        ring.putTrailer(position + unused, Frame.message(tag, size));
        append(Frame.padding(unused), claimed);
        return number(tag, size);
    }

    /** Erases whatever of a claim could be read as a trailer. Its room stays free. */
    public void abort(int claimedSize) {
        ring.clear(position, position + Frame.bytes(claimedSize));
    }

    /** Makes room ahead, now that no message waits for it. Returns true once a chunk. */
    public boolean prepareNext(int lastSize) {
        int bytes = Frame.bytes(lastSize);
        if (Ring.needsPrefetch(bytes) && position + bytes <= limit) {
            ring.prefetchForWriting(position, bytes);
        }
        if (position < nextChunk) {
            return false;
        }
        beginChunk();
        return true;
    }

    private void append(long trailer, int bytes) {
        ring.putTrailerRelease(position, trailer); // [frame] release
        position += bytes;
        VarHandle.storeStoreFence(); // the latest table follows, and must never be ahead of the ring
    }

    private long number(int tag, int size) {
        long number = ++count;
        if (latest != null) {
            putLatest(latest, tag, size, position);
        }
        return number;
    }

    private void putLatest(LatestTable table, int tag, int size, long end) {
        int copy = table.olderCopy(tag);
        table.putStampRelease(copy, 0);
        VarHandle.storeStoreFence(); // [stamp] the publisher's fence
        table.putPayload(copy, ring, ring.payloadOffset(end), size);
        table.putStampRelease(copy, count); // [stamp] release
        table.putHeadRelease(count, tag);
    }

    /** A publisher that died between the ring and the table left its last message in the ring. */
    private void finishLatest(long trailer, long end) {
        if (latest == null || latest.headAcquire() == count) {
            return;
        }
        if (latest.headAcquire() != count - 1
                || !Frame.isMessage(trailer, latest.maxBytes)
                || Frame.tag(trailer) >= latest.tags) {
            throw memory.damage.damaged("the latest table");
        }
        putLatest(latest, Frame.tag(trailer), Frame.size(trailer), end);
    }

    private void beginChunk() {
        nextChunk = (position | (memory.chunk - 1)) + 1;
        if (reclaimer.remember(position, count)) {
            memory.recent.advance(position, count);
        }
        reclaimFor(nextChunk + memory.chunk);
    }

    private boolean makeRoom(int bytes) {
        long wrap = ring.nextWrap(position);
        long start = position + bytes > wrap ? wrap : position;
        if (!reclaimFor(start + bytes)) {
            return false;
        }
        if (start != position) {
            int gap = (int) (start - position);
            append(Frame.padding(gap), gap);
            updateLimit();
        }
        return true;
    }

    /** Returns whether frames may now end at this position. */
    private boolean reclaimFor(long end) {
        if (end > ring.limit(reclaimer.oldest())) {
            reclaimer.reclaim(end + LINE - ring.capacity());
        }
        updateLimit();
        return end <= ring.limit(reclaimer.oldest());
    }

    private void updateLimit() {
        limit = Math.min(ring.limit(reclaimer.oldest()), ring.nextWrap(position));
    }
}
