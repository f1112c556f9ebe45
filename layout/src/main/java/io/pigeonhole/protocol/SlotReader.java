package io.pigeonhole.protocol;

import static io.pigeonhole.layout.Frame.LINE;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import java.lang.invoke.VarHandle;

/**
 * The receiver's side of a slot, as a cursor: {@link #next} finds a message, {@link #advance} moves past it and
 * {@link #commit} tells the sender. Always {@code freed <= handled <= position}.
 *
 * <p>A word that cannot be right takes the slot out of service, and the reader then finds nothing.
 */
public final class SlotReader extends Swept<SlotReader> {
    private static final int MAX_CHUNK = 16 << 10;
    private static final int IDLE_CHUNK = 4 * LINE;
    private static final int MAX_WATCHED = 5 * LINE;

    private final Ring ring;
    private final SlotState state;
    private final int maxSize;
    private final int chunk;
    private long position;
    private long handled;
    private long freed;
    private boolean inService;

    /** A message that ends here or before neither wraps nor laps {@code freed}. */
    private long limit;

    /** The length of the last message's frame, which is the best guess at that of the next. */
    private int stride = LINE;

    /** Messages that the cursor has passed, and that wait for {@link #commitAndCount}. */
    private long uncounted;

    /** Where the cursor stood at the last {@link #tidy}. */
    private long idleAt;

    @SuppressWarnings("unused") // keeps the JIT from dropping the loads
    private long prefetched;

    /** Goes on from where the last receiver stopped, and finishes its clearing. */
    public SlotReader(int slot, Ring ring, SlotState state) {
        this.slot = slot;
        this.ring = ring;
        this.state = state;
        this.maxSize = ring.maxMessageBytes();
        this.chunk = Math.min(MAX_CHUNK, ring.capacity() / 8);
        long storedHandled = state.handledAcquire();
        long storedFreed = state.freedAcquire();
        if (state.isInService()
                && SlotState.isPosition(storedHandled)
                && ring.isWithinLap(storedHandled, storedFreed)) {
            inService = true;
            position = storedHandled;
            handled = storedHandled;
            freed = storedFreed;
            delivered = state.deliveredAcquire();
            free(handled);
            updateLimit();
        } else {
            fault();
        }
    }

    /** The end of the last frame that the cursor has passed. */
    @Override
    public long position() {
        return position;
    }

    /** Finds the next message, passing over padding. Until {@link #advance}, it finds the same one again. */
    public boolean next() {
        long found = ring.trailerAcquire(position); // [frame] acquire
        if (found == 0) {
            return false;
        }
        // The frame's end comes from the guess and not from the trailer, so the processor can fetch the payload early.
        int guess = stride;
        if (guess == LINE && Frame.isMessage(found, Frame.LINE_PAYLOAD) && position < limit) {
            trailer = found;
            end = position + LINE;
            return true;
        }
        if (Frame.bytes(Frame.size(found)) == guess && Frame.isMessage(found, maxSize) && position + guess <= limit) {
            return hold(found, guess);
        }
        return nextSlowly();
    }

    @Override
    protected boolean isEmpty() {
        return ring.trailer(position) == 0;
    }

    public int size() {
        return Frame.size(trailer);
    }

    public int payloadOffset() {
        return ring.payloadOffset(end);
    }

    /** Records that a handler is about to see the message, so that a later delivery is known for a repeat. */
    public void markDelivered() {
        if (end > delivered) {
            state.putDeliveredRelease(end);
            VarHandle.storeStoreFence(); // before anything that the handler does
        }
    }

    /** The handler threw: the message stays, and will be a repeat. */
    public void fail() {
        delivered = Math.max(delivered, end);
    }

    /** The handler left the message untouched: it stays, and is no more a repeat than it was. */
    public void defer() {
        state.putDeliveredRelease(Math.max(delivered, position));
    }

    public void advance() {
        position = end;
    }

    /** Marks all that the cursor has passed as handled. Less than a chunk is left uncleared. */
    public void commit() {
        if (handled != position) {
            long passed = position;
            state.putHandledRelease(passed); // [handled] release
            handled = passed; // after the call, which a full stack may refuse
            if (passed - freed >= chunk) {
                free(passed);
            }
        }
    }

    /** Tells onlookers of a run of messages, each of which has been committed. */
    public void count(int messages) {
        state.countMessages(messages);
    }

    /** Notes a message that has been passed and not committed. */
    public void countAtCommit() {
        uncounted++;
    }

    /** As {@link #commit}, and tells onlookers of the messages that were waiting for it. */
    public void commitAndCount() {
        commit();
        if (uncounted != 0) {
            state.countMessages(uncounted);
            uncounted = 0;
        }
    }

    /**
     * Prepares for the next message, for a caller with nothing better to do.
     *
     * <ul>
     *   <li>After that message, {@link #next} will look at the trailer behind it. This loads that line now, once.
     *   <li>If the frame is a few lines long, this watches them all, so that they cross together and not in series.
     *   <li>It clears a few lines. A whole chunk, or any clearing right after a message, would delay a reply.
     * </ul>
     */
    public void tidy() {
        if (idleAt != position) {
            idleAt = position;
            prefetched = ring.trailer(position + stride);
        }
        if (stride > LINE && stride <= MAX_WATCHED) {
            prefetched = ring.prefetchForReading(position, stride);
        }
        if (handled - freed >= IDLE_CHUNK) {
            free(freed + IDLE_CHUNK);
        }
    }

    /** Whether a frame is waiting. Slower than {@link #next}, and also notices a trailer that was erased. */
    @Override
    public boolean hasFrame() {
        if (!inService) {
            return false;
        }
        long published = state.positionAcquire(); // [position] acquire
        if (ring.trailerAcquire(position) != 0) {
            return true;
        }
        return published > position && fault();
    }

    /** Meets another length, padding, garbage or the limit. */
    private boolean nextSlowly() {
        for (long found; (found = ring.trailerAcquire(position)) != 0; ) { // [frame] acquire
            int bytes = Frame.bytes(Frame.size(found));
            if (!inService || !ring.isValid(position, found) || position + bytes > ring.limit(freed)) {
                return fault();
            }
            if (Frame.kind(found) == Frame.MESSAGE) {
                stride = bytes;
                updateLimit();
                return hold(found, bytes);
            }
            skipPadding(bytes);
        }
        return false;
    }

    private void updateLimit() {
        limit = Math.min(ring.limit(freed), ring.nextWrap(position));
    }

    private boolean hold(long found, int bytes) {
        trailer = found;
        end = position + bytes;
        if (Ring.needsPrefetch(bytes) && idleAt != position) { // it speeds a stream, and delays a lone message
            prefetched = ring.prefetchForReading(position, bytes);
        }
        return true;
    }

    private void skipPadding(int bytes) {
        boolean committed = handled == position;
        position += bytes;
        if (committed) {
            commit();
        }
    }

    private void free(long to) {
        VarHandle.storeStoreFence(); // [clear] release: handled is visible before any trailer vanishes
        ring.clear(freed, to);
        freed = to;
        state.putFreedRelease(to); // [freed] release
    }

    private boolean fault() {
        if (inService || state.isInService()) {
            state.takeOutOfService();
        }
        inService = false;
        limit = 0;
        return false;
    }
}
