package io.pigeonhole.protocol;

import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Ring;

/**
 * Writes several frames that appear at once. The receiver waits at the first frame's trailer, so that one is stored
 * last. A batch is no longer than the largest frame, which is what a dead sender's successor erases.
 *
 * <p>Each {@link #begin} that succeeds is followed by one {@link #publish} or {@link #abort}. Between them, each
 * {@link #claim} is followed by one {@link #commit} or {@link #skip}.
 */
public final class BatchWriter {
    private final SlotWriter writer;
    private final Ring ring;
    private long start;
    private long position;
    private long firstTrailer;
    private long lastMessage;

    public BatchWriter(SlotWriter writer, Ring ring) {
        this.writer = writer;
        this.ring = ring;
    }

    /** The most that so many frames can take, however the payload bytes are shared among them. */
    public static long roomFor(int messages, int payloadBytes) {
        return (payloadBytes + (long) messages * Frame.MAX_OVERHEAD) & -Frame.LINE;
    }

    /** Finds room in one piece, up to {@link Ring#maxFrameBytes}, and returns whether there was any. What the batch leaves unused stays free. */
    public boolean begin(int room) {
        if (!writer.reserve(room)) {
            return false;
        }
        start = writer.position();
        position = start;
        lastMessage = 0;
        return true;
    }

    /** The offset of the next payload. The caller keeps within the room that it asked for. */
    public int claim(int size) {
        return ring.payloadOffset(position + Frame.bytes(size));
    }

    /** Adds the first {@code size} bytes of a claim as a message, and returns its position. */
    public long commit(int tag, int size, int claimedSize) {
        int bytes = Frame.bytes(size);
        int unused = Frame.bytes(claimedSize) - bytes;
        if (unused != 0) {
            append(Frame.padding(unused), unused); // the payload lies at the low end, so the padding comes first
        }
        long end = append(Frame.message(tag, size), bytes);
        lastMessage = end;
        return end;
    }

    /** Adds a claim as padding, so that the receiver clears whatever was written there. */
    public void skip(int claimedSize) {
        int bytes = Frame.bytes(claimedSize);
        append(Frame.padding(bytes), bytes);
    }

    /** Reveals every frame, and returns the last message's position, or 0 if there is none. */
    public long publish() {
        if (position != start) {
            writer.append(firstTrailer, (int) (position - start));
        }
        return lastMessage;
    }

    /** Publishes all that was written as one frame of padding. */
    public void abort() {
        if (position != start) {
            writer.pad((int) (position - start));
        }
    }

    private long append(long trailer, int bytes) {
        long at = position;
        if (at == start) {
            firstTrailer = trailer;
        } else {
            ring.putTrailer(at, trailer);
        }
        position = at + bytes;
        return at + bytes;
    }
}
