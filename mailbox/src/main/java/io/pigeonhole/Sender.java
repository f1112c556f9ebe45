package io.pigeonhole;

import static io.pigeonhole.SendChecks.checkRange;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.mailbox.SenderAttachment;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.BatchWriter;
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

    private static final int NO_ROOM = SlotWriter.FULL;

    final CloseGuard guard;
    private final SenderAttachment attachment;
    private final SlotWriter writer;
    private final SlotState state;
    private final Ring ring;
    private final ByteBuffer ringForAgrona;
    private final GlobalFlag flag;
    private final long bit;
    private final long epoch;
    private final int maxMessageBytes;
    private final Claim claim;
    private final Batch batch;
    private final Backoff wait = new Backoff();
    private @Nullable SharedSender shared;

    Sender(SenderAttachment attachment) {
        this.attachment = attachment;
        this.guard = new CloseGuard(
                attachment,
                " has an open claim or batch, or is in use by another thread; commit or close the claim or batch first");
        this.state = attachment.state;
        this.writer = new SlotWriter(attachment.ring, state, attachment.start);
        this.ring = attachment.ring;
        this.ringForAgrona = ring.view(0, ring.capacity());
        this.flag = new GlobalFlag(attachment.files.signals);
        this.bit = Signals.bitOf(attachment.slot);
        this.epoch = attachment.epoch;
        this.maxMessageBytes = attachment.ring.maxMessageBytes();
        this.claim = new Claim(new OwnClaim(), ring);
        this.batch = new Batch(this, new BatchWriter(writer, ring), ring);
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
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        return at == NO_ROOM ? FULL : copyAndPublish(at, tag, src, offset, length);
    }

    /** As {@link #trySend(int, ByteBuffer, int, int)}, from an array. */
    public long trySend(int tag, byte[] src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        return at == NO_ROOM ? FULL : copyAndPublish(at, tag, src, offset, length);
    }

    /** As {@link #trySend(int, ByteBuffer, int, int)}, from an Agrona buffer. */
    public long trySend(int tag, DirectBuffer src, int offset, int length) {
        checkRange(src, offset, length);
        int at = tryReserve(tag, length);
        return at == NO_ROOM ? FULL : copyAndPublish(at, tag, src, offset, length);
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
        checkRange(src, offset, length);
        return copyAndPublish(reserve(tag, length, timeout), tag, src, offset, length);
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an array. */
    public long send(int tag, byte[] src, int offset, int length, Duration timeout) {
        checkRange(src, offset, length);
        return copyAndPublish(reserve(tag, length, timeout), tag, src, offset, length);
    }

    /** As {@link #send(int, ByteBuffer, int, int, Duration)}, from an Agrona buffer. */
    public long send(int tag, DirectBuffer src, int offset, int length, Duration timeout) {
        checkRange(src, offset, length);
        return copyAndPublish(reserve(tag, length, timeout), tag, src, offset, length);
    }

    /**
     * Reserves room to write a message in place. Nothing else can be sent until the claim is committed or closed. All
     * of the room stays taken until the receiver passes it, even after a short commit or an abort.
     *
     * @return this sender's one reused claim, or null if the slot has no room
     */
    public @Nullable Claim tryClaim(int tag, int maxLength) {
        int at = tryReserve(tag, maxLength);
        return at == NO_ROOM ? null : claim.open(tag, at, maxLength);
    }

    /**
     * As {@link #tryClaim}, waiting for room.
     *
     * @throws MailboxTimeoutException if the slot stayed full
     */
    public Claim claim(int tag, int maxLength, Duration timeout) {
        return claim.open(tag, reserve(tag, maxLength, timeout), maxLength);
    }

    /**
     * Reserves room for several messages that arrive all or not at all. Nothing else can be sent until the batch is
     * committed or closed. Room that the batch does not use stays free.
     *
     * @param maxMessages the most messages that will be added, at least 1
     * @param maxBytes the most that their payloads will add up to
     * @return this sender's one reused batch, or null if the slot has no room
     * @throws IllegalArgumentException giving the limit, if such a batch can never fit. Its payloads, with 71 bytes for
     *     each message, may take a quarter of the slot
     * @throws MailboxException if the slot is out of service
     */
    public @Nullable Batch tryBatch(int maxMessages, int maxBytes) {
        int room = SendChecks.roomForBatch(maxMessages, maxBytes, ring, attachment);
        guard.enter();
        if (state.isHeldBy(epoch) && batch.open(room, maxMessages, maxBytes)) {
            return batch;
        }
        refuse();
        return null;
    }

    /**
     * As {@link #tryBatch}, waiting for room.
     *
     * @throws MailboxTimeoutException if the slot stayed full
     */
    public Batch batch(int maxMessages, int maxBytes, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        if (tryBatch(maxMessages, maxBytes) == null) {
            wait.begin(timeout);
            do {
                awaitRoom(wait);
            } while (tryBatch(maxMessages, maxBytes) == null);
        }
        return batch;
    }

    /**
     * Whether a receiver has handled the message at this position, and so all before it.
     *
     * @throws IllegalArgumentException if the position is {@link #FULL}, or beyond the last message sent
     */
    public boolean isHandled(long position) {
        guard.checkOpen();
        if (position <= 0 || position > writer.position()) {
            throw new IllegalArgumentException(position + " is not the position of a message from " + attachment);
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
        guard.checkOpen();
        return attachment.files.hasReceiver();
    }

    /** The largest payload: a quarter of the slot. */
    public int maxMessageBytes() {
        return maxMessageBytes;
    }

    /** The number of this sender's slot. */
    public int slot() {
        return attachment.slot;
    }

    /** This sender's name, which is empty for an unnamed one. */
    public String name() {
        return attachment.name;
    }

    /** Whether this, or its mailbox, has been closed. Any thread may ask. */
    public boolean isClosed() {
        return guard.isClosed();
    }

    /**
     * Gives up the slot, from any thread. Unread messages stay. A call or claim in progress may finish, and the slot is
     * held until it does.
     */
    @Override
    public void close() {
        guard.close();
    }

    @Override
    public String toString() {
        return attachment.toString();
    }

    synchronized SharedSender share() {
        guard.checkOpen();
        if (shared == null) {
            shared = new SharedSender(this);
        }
        return shared;
    }

    void awaitRoom(Backoff pace) {
        if (!pace.pauseOn(attachment.files)) {
            throw timeout("slot " + attachment.slot + " of " + attachment.files + " is still full after " + pace);
        }
    }

    void awaitHandled(long position, Backoff pace) {
        while (!isHandled(position)) {
            if (!pace.pauseOn(attachment.files)) {
                throw timeout("the message at " + position + " in slot " + attachment.slot + " of " + attachment.files
                        + " is still not handled after " + pace);
            }
        }
    }

    /** Returns the payload's offset, and then stays inside the guard until {@link #end}; or {@link #NO_ROOM}. */
    private int tryReserve(int tag, int length) {
        SendChecks.checkTag(tag);
        if (length < 0 || length > maxMessageBytes) {
            throw SendChecks.badLength(length, maxMessageBytes, attachment);
        }
        guard.enter();
        int at = state.isHeldBy(epoch) ? writer.claim(length) : NO_ROOM;
        if (at == NO_ROOM) {
            refuse();
        }
        return at;
    }

    private int reserve(int tag, int length, Duration timeout) {
        Objects.requireNonNull(timeout, "timeout");
        int at = tryReserve(tag, length);
        if (at == NO_ROOM) {
            wait.begin(timeout);
            do {
                awaitRoom(wait);
                at = tryReserve(tag, length);
            } while (at == NO_ROOM);
        }
        return at;
    }

    /** Leaves the guard with nothing reserved, and throws if the cause is worse than a full slot. */
    private void refuse() {
        guard.exit();
        checkHeld();
    }

    private long copyAndPublish(int at, int tag, ByteBuffer src, int offset, int length) {
        try {
            PayloadCopy.copy(ring, at, src, offset, length);
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
        return end(writer.publish(tag, length));
    }

    private long copyAndPublish(int at, int tag, byte[] src, int offset, int length) {
        try {
            PayloadCopy.copy(ring, at, src, offset, length);
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
        return end(writer.publish(tag, length));
    }

    private long copyAndPublish(int at, int tag, DirectBuffer src, int offset, int length) {
        try {
            src.getBytes(offset, ringForAgrona, at, length);
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
        return end(writer.publish(tag, length));
    }

    private void abort(int claimedLength) {
        guard.adopt();
        writer.abort(claimedLength);
        end(0);
    }

    /** Tells the receiver of what was published, and leaves the guard. */
    long end(long position) {
        try {
            if (flag.raise(bit)) {
                attachment.ringBell();
            }
            return position;
        } finally {
            guard.exit();
        }
    }

    private void checkHeld() {
        if (!state.isHeldBy(epoch)) {
            guard.checkOpen();
            throw attachment.lost();
        }
    }

    private MailboxTimeoutException timeout(String what) {
        return new MailboxTimeoutException(
                what + (hasReceiver() ? ": the receiver is attached but slow" : ": no receiver is attached"));
    }

    private final class OwnClaim implements Claim.Owner {
        @Override
        public long commit(int tag, int length, int claimedLength) {
            guard.adopt();
            return end(writer.commit(tag, length, claimedLength));
        }

        @Override
        public void abort(int claimedLength) {
            Sender.this.abort(claimedLength);
        }
    }
}
