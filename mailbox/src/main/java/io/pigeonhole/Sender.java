package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.ShortCopy;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.GlobalFlag;
import io.pigeonhole.protocol.SlotWriter;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes messages into its own slot of a mailbox, with or without a receiver. They arrive whole and in order, and
 * outlive this process. A sender belongs to one thread at a time; {@link SharedSender} serves many.
 *
 * <p>Each message has a tag from 0 to {@link #MAX_TAG}, whose meaning is yours, and a position, which grows with each
 * message in the slot.
 */
public final class Sender implements AutoCloseable {
    /** What {@code trySend} returns when the slot has no room. Nothing was sent. */
    public static final long FULL = -1;

    /** The largest tag. */
    public static final int MAX_TAG = Frame.MAX_TAG;

    final CloseGuard gate;
    private final SenderAttachment seat;
    private final SlotWriter writer;
    private final SlotState state;
    private final Region memory;
    private final ByteBuffer memoryForAgrona;
    private final GlobalFlag flag;
    private final long bit;
    private final long epoch;
    private final int maxMessageBytes;
    private final Claim claim;
    private final Backoff wait = new Backoff();
    private @Nullable SharedSender shared;

    Sender(SenderAttachment seat) {
        this.seat = seat;
        this.gate = new CloseGuard(
                seat, " has an open claim or is in use by another thread; commit or close the claim first");
        this.state = seat.state;
        this.writer = new SlotWriter(seat.ring, state, seat.start);
        this.memory = seat.ring;
        this.memoryForAgrona = memory.view(0, memory.capacity());
        this.flag = new GlobalFlag(seat.files.signals);
        this.bit = Signals.bitOf(seat.slot);
        this.epoch = seat.epoch;
        this.maxMessageBytes = seat.ring.maxMessageBytes();
        this.claim = new Claim(this, memory);
    }

    /**
     * Sends a message if there is room. It never waits. The offset is absolute: the buffer's position is neither used
     * nor moved.
     *
     * @return the message's position, above 0, or {@link #FULL}
     * @throws IllegalArgumentException if the tag is out of range or the length is above {@link #maxMessageBytes}
     * @throws MailboxException if the slot is out of service
     */
    public long trySend(int tag, ByteBuffer src, int offset, int length) {
        return write(tag, src, offset, length);
    }

    /** As {@link #trySend(int, ByteBuffer, int, int)}, from an array. */
    public long trySend(int tag, byte[] src, int offset, int length) {
        return write(tag, src, offset, length);
    }

    /** As {@link #trySend(int, ByteBuffer, int, int)}, from an Agrona buffer. */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        return write(tag, src, offset, length);
    }

    /** Sends a message with tag 0, waiting for room for as long as it takes, and returns its position. */
    public long send(byte[] payload) {
        return send(0, payload, 0, payload.length, Backoff.FOREVER);
    }

    /**
     * Sends a message, waiting for room, and returns its position.
     *
     * @throws MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     */
    public long send(int tag, ByteBuffer src, int offset, int length, Duration timeout) {
        return writeWaiting(tag, src, offset, length, timeout);
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an array. */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        return writeWaiting(tag, src, offset, length, timeout);
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an Agrona buffer. */
    public long send(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        return writeWaiting(tag, src, offset, length, timeout);
    }

    /**
     * Reserves room to write a message in place. Nothing else can be sent until the claim is committed or closed. All
     * of the room stays taken until the receiver passes it, even after a short commit or an abort.
     *
     * @return this sender's one reused claim, or null if the slot has no room
     */
    public @Nullable Claim tryClaim(int tag, int maxLength) {
        return write(tag, claim, 0, maxLength) == FULL ? null : claim;
    }

    /**
     * As {@link #tryClaim}, waiting for room.
     *
     * @throws MailboxTimeoutException if the slot stayed full
     */
    public Claim claim(int tag, int maxLength, Duration timeout) {
        writeWaiting(tag, claim, 0, maxLength, timeout);
        return claim;
    }

    /**
     * Whether a receiver has handled the message at this position, and so all before it.
     *
     * @throws IllegalArgumentException if the position is {@link #FULL}, or beyond the last message sent
     */
    public boolean isHandled(long position) {
        gate.checkOpen();
        if (position <= 0 || position > writer.position()) {
            throw new IllegalArgumentException(position + " is not the position of a message from " + seat);
        }
        if (state.handledAcquire() >= position) { // [handled] acquire
            return true;
        }
        checkHeld();
        return false;
    }

    /**
     * Waits until {@link #isHandled} is true.
     *
     * @throws MailboxTimeoutException saying whether the receiver is absent or only slow; the message stays
     */
    public void awaitHandled(long position, Duration timeout) {
        awaitHandled(position, wait.begin(timeout));
    }

    /** Whether a receiver is alive now, even a stopped one. This makes a system call. */
    public boolean hasReceiver() {
        gate.checkOpen();
        return seat.files.hasReceiver();
    }

    /** The largest payload: a quarter of the slot. */
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** The number of this sender's slot. */
    public int slot() {
        return seat.slot;
    }

    /** This sender's name, which is empty for an unnamed one. */
    public String name() {
        return seat.name;
    }

    /** Whether this, or its mailbox, has been closed. Any thread may ask. */
    public boolean isClosed() {
        return gate.isClosed();
    }

    /**
     * Gives up the slot, from any thread. Unread messages stay. A call or claim in progress may finish, and the slot is
     * held until it does.
     */
    @Override
    public void close() {
        gate.close();
    }

    @Override
    public String toString() {
        return seat.toString();
    }

    synchronized SharedSender share() {
        gate.checkOpen();
        if (shared == null) {
            shared = new SharedSender(this);
        }
        return shared;
    }

    long commit(int tag, int length, int claimedLength) {
        gate.adopt();
        return end(writer.commit(tag, length, claimedLength));
    }

    void abort(int claimedLength) {
        gate.adopt();
        writer.abort(claimedLength);
        end(0);
    }

    void awaitRoom(Backoff pace) {
        if (!pace.pauseOn(seat.files)) {
            throw timeout("slot " + seat.slot + " of " + seat.files + " is still full after " + pace);
        }
    }

    void awaitHandled(long position, Backoff pace) {
        while (!isHandled(position)) {
            if (!pace.pauseOn(seat.files)) {
                throw timeout("the message at " + position + " in slot " + seat.slot + " of " + seat.files
                        + " is still not handled after " + pace);
            }
        }
    }

    private long writeWaiting(int tag, Object src, int offset, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        long position = write(tag, src, offset, length);
        if (position == FULL) {
            wait.begin(timeout);
            do {
                awaitRoom(wait);
                position = write(tag, src, offset, length);
            } while (position == FULL);
        }
        return position;
    }

    /**
     * Sends from an array or a buffer, or opens the claim and leaves the gate entered. A payload of one line takes a
     * short cut, which leaves the check of its range to the copy.
     *
     * <p>The error messages are here to keep this above the 325 bytecodes that HotSpot will inline. Inlined under a
     * handler that replies, it would pass the limit on depth, and each access to memory would become a call.
     */
    long write(int tag, Object src, int offset, int length) {
        if (ShortCopy.suits(offset, length)
                && (tag & ~MAX_TAG) == 0
                && (src instanceof ByteBuffer || src instanceof byte[])) {
            gate.enter();
            if (state.isHeldBy(epoch) && writer.hasLine()) {
                long position;
                try {
                    position = writer.sendLine(tag, src, offset, length);
                } catch (RuntimeException | Error e) {
                    gate.exit();
                    checkRange(src, offset, length);
                    throw e;
                }
                return end(position);
            }
            gate.exit();
        }
        checkRange(src, offset, length);
        if ((tag & ~MAX_TAG) != 0) {
            throw new IllegalArgumentException("the tag must be from 0 to " + MAX_TAG + ", not " + tag);
        }
        if (length < 0) {
            throw new IllegalArgumentException("the length must be from 0 to " + maxMessageBytes + ", not " + length);
        }
        if (length > maxMessageBytes) {
            throw new IllegalArgumentException(
                    "a message of " + length + " bytes is above the limit of " + maxMessageBytes
                            + " in " + seat.files + ", a quarter of a slot; "
                            + (length > Ring.maxMessageBytes(Geometry.MAX_SLOT_BYTES)
                                    ? "split it, as even the largest MailboxOptions.withSlotBytes cannot hold it"
                                    : "create the mailbox with MailboxOptions.withSlotBytes("
                                            + Integer.highestOneBit(length - 1) * 8 + ") or more"));
        }
        return writeFrame(tag, src, offset, length);
    }

    private long writeFrame(int tag, Object src, int offset, int length) {
        gate.enter();
        int at = state.isHeldBy(epoch) ? writer.claim(length) : SlotWriter.FULL;
        if (at == SlotWriter.FULL) {
            gate.exit();
            checkHeld();
            return FULL;
        }
        try {
            if (src instanceof ByteBuffer buffer) {
                memory.putBytes(at, buffer, offset, length);
            } else if (src instanceof byte[] array) {
                memory.putBytes(at, array, offset, length);
            } else if (src instanceof Claim reused) {
                reused.open(tag, at, length);
                return 0;
            } else {
                ((DirectBuffer) src).getBytes(offset, memoryForAgrona, at, length);
            }
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
        return end(writer.publish(tag, length));
    }

    /** Tells the receiver of what was published, and leaves the gate. */
    private long end(long position) {
        try {
            if (flag.raise(bit)) {
                seat.ringBell();
            }
            return position;
        } finally {
            gate.exit();
        }
    }

    private static void checkRange(Object src, int offset, int length) {
        Objects.requireNonNull(src, "the source is null");
        if (src instanceof ByteBuffer buffer) {
            Objects.checkFromIndexSize(offset, length, buffer.limit());
        } else if (src instanceof byte[] array) {
            Objects.checkFromIndexSize(offset, length, array.length);
        } else if (!(src instanceof Claim)) {
            Objects.checkFromIndexSize(offset, length, ((DirectBuffer) src).capacity());
        }
    }

    private void checkHeld() {
        if (!state.isHeldBy(epoch)) {
            gate.checkOpen();
            throw seat.lost();
        }
    }

    private MailboxTimeoutException timeout(String what) {
        return new MailboxTimeoutException(
                what + (hasReceiver() ? ": the receiver is attached but slow" : ": no receiver is attached"));
    }
}
