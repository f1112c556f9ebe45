package io.pigeonhole.group;

import io.pigeonhole.Elements;
import io.pigeonhole.internal.group.progress.Endpoint;
import io.pigeonhole.internal.group.progress.Transfers;
import io.pigeonhole.internal.group.transport.Outcome;
import io.pigeonhole.internal.group.transport.Reception;
import java.nio.ByteBuffer;
import java.util.Objects;

/** The blocking sends and receives of a {@link Group}. As in its superclass, no method is final. */
abstract sealed class MessageCalls extends CollectiveCalls permits Group {
    private final Transfers transfers;

    MessageCalls(Endpoint endpoint) {
        super(endpoint);
        this.transfers = endpoint.transfers;
    }

    /**
     * Sends {@code length} bytes of {@code src} from {@code offset}, and returns when the array may be used again. A
     * long message may have to wait for its receive.
     *
     * @param destination any rank, this one included
     * @param tag 0 or more, for receives to match
     * @param src holds the message
     * @param offset the index in {@code src} of the first byte
     * @param length from 0 to {@link Group#MAX_MESSAGE_BYTES}
     * @throws RankLostException if the destination is found to be lost before the send is complete
     */
    public void send(int destination, int tag, byte[] src, int offset, int length) {
        transfers.checkAndSend(destination, tag, src, offset, length, SendMode.BUFFERED.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int)}, with a {@code mode} that says when the send is complete. */
    public void send(int destination, int tag, byte[] src, int offset, int length, SendMode mode) {
        transfers.checkAndSend(destination, tag, src, offset, length, mode.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length) {
        transfers.checkAndSend(destination, tag, src, offset, length, SendMode.BUFFERED.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int, SendMode)}, from a buffer. */
    public void send(int destination, int tag, ByteBuffer src, int offset, int length, SendMode mode) {
        transfers.checkAndSend(destination, tag, src, offset, length, mode.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int)}, from an array of any type. */
    public void send(int destination, int tag, Elements src) {
        transfers.checkAndSend(destination, tag, src, SendMode.BUFFERED.delivery);
    }

    /** As {@link #send(int, int, byte[], int, int, SendMode)}, from an array of any type. */
    public void send(int destination, int tag, Elements src, SendMode mode) {
        transfers.checkAndSend(destination, tag, src, mode.delivery);
    }

    /**
     * Waits for a matching message, and copies it into {@code dst} at {@code offset}.
     *
     * @param source a rank, or {@link Group#ANY_SOURCE}
     * @param tag 0 or more, or {@link Group#ANY_TAG}
     * @param dst takes the message
     * @param offset the index in {@code dst} for the first byte
     * @param capacity the most bytes to take
     * @return the message's length in bytes
     * @throws BufferTooSmallException if the message is longer than the capacity, in which case it is kept
     * @throws RankLostException if the source is lost and left no whole message that matches; for any source, once for
     *     each death
     */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity) {
        return transfers.checkAndReceive(source, tag, dst, offset, capacity).orThrow().length;
    }

    /** As {@link #receive(int, int, byte[], int, int)}, and fills a status with the source, tag and length. */
    public int receive(int source, int tag, byte[] dst, int offset, int capacity, Status status) {
        return status.fill(transfers.checkAndReceive(source, tag, dst, offset, capacity))
                .length();
    }

    /** As {@link #receive(int, int, byte[], int, int)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity) {
        return transfers.checkAndReceive(source, tag, dst, offset, capacity).orThrow().length;
    }

    /** As {@link #receive(int, int, byte[], int, int, Status)}, into a buffer. */
    public int receive(int source, int tag, ByteBuffer dst, int offset, int capacity, Status status) {
        return status.fill(transfers.checkAndReceive(source, tag, dst, offset, capacity))
                .length();
    }

    /**
     * As {@link #receive(int, int, byte[], int, int)}, into an array of any type. A message is only bytes, so nothing
     * checks that it was sent from the same type.
     *
     * @return how many whole elements came
     */
    public int receive(int source, int tag, Elements dst) {
        return transfers
                .checkAndReceive(source, tag, dst, Reception.WHOLE)
                .orThrow()
                .count();
    }

    /**
     * As {@link #receive(int, int, Elements)}, with a {@code mode} that may truncate or ask for one priority, and a
     * {@code status} to fill with the source, tag and length.
     *
     * @return how many whole elements were stored
     */
    public int receive(int source, int tag, Elements dst, ReceiveMode mode, Status status) {
        Objects.requireNonNull(status, "status");
        return status.fill(transfers.checkAndReceive(source, tag, dst, mode.reception))
                .count();
    }

    /**
     * Sends one message and receives another, and returns when both are complete. Ranks that all call this, as round a
     * ring, never block each other, however long the messages are. It needs no send token.
     *
     * @param destination any rank, this one included
     * @param sendTag 0 or more
     * @param src the message to send
     * @param source a rank, or {@link Group#ANY_SOURCE}
     * @param receiveTag 0 or more, or {@link Group#ANY_TAG}
     * @param dst takes the message that is received
     * @return how many whole elements came
     * @throws IllegalArgumentException if {@code src} and {@code dst} overlap
     * @throws BufferTooSmallException if the message that came is too long, in which case it is kept, and the other has
     *     been sent
     * @throws RankLostException as a send or a receive does
     */
    public int sendReceive(int destination, int sendTag, Elements src, int source, int receiveTag, Elements dst) {
        return transfers
                .sendReceive(destination, sendTag, src, source, receiveTag, dst)
                .orThrow()
                .count();
    }

    /** As {@link #sendReceive(int, int, Elements, int, int, Elements)}, and fills a status for the receive. */
    public int sendReceive(
            int destination, int sendTag, Elements src, int source, int receiveTag, Elements dst, Status status) {
        Objects.requireNonNull(status, "status");
        return status.fill(transfers.sendReceive(destination, sendTag, src, source, receiveTag, dst))
                .count();
    }

    /**
     * Waits for a matching message, and leaves it for a receive. If a matching high-priority message arrives before
     * that receive, the receive gets it instead.
     *
     * @param source a rank, or {@link Group#ANY_SOURCE}
     * @param tag 0 or more, or {@link Group#ANY_TAG}
     * @return a new status with the message's source, tag and length
     * @throws RankLostException as a {@linkplain #receive(int, int, byte[], int, int) receive} does
     */
    public Status probe(int source, int tag) {
        return new Status().fill(transfers.probe(source, tag));
    }

    /**
     * As {@link #probe}, but it only {@linkplain Group#poke pokes}, and never waits.
     *
     * @param source a rank, or {@link Group#ANY_SOURCE}
     * @param tag 0 or more, or {@link Group#ANY_TAG}
     * @param status filled with the message's source, tag and length, if there is one
     * @return whether a matching message has arrived
     */
    public boolean tryProbe(int source, int tag, Status status) {
        Objects.requireNonNull(status, "status");
        Outcome found = transfers.tryProbe(source, tag);
        if (found != null) {
            status.fill(found);
        }
        return found != null;
    }
}
