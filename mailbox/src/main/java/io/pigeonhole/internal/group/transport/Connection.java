package io.pigeonhole.internal.group.transport;

import io.pigeonhole.Claim;
import io.pigeonhole.Sender;
import org.jspecify.annotations.Nullable;

/**
 * The traffic with one rank at one priority, both ways. A message goes whole only on credit, which its receiver returns
 * once it is matched. So a receiver can always take the next frame, and nothing waits behind unexpected messages.
 */
public final class Connection {
    public final int rank;
    public final boolean high;
    public final Sender sender;
    public final int fullCredit;
    final int maxWhole;
    private final int context;
    private final Peer joined;

    /** Sends that wait for room, in order. Accepted offers join them at the back. */
    final Chain<Operation> sends = new Chain<>();

    /** Signals that found no room. They go before the sends. */
    final SignalQueue signals = new SignalQueue();

    final Chain.Link<Connection> inBacklog = new Chain.Link<>(this);
    int credit;

    public final Chain<Arrival> offered = new Chain<>();
    public final Chain<Arrival> accepted = new Chain<>();

    /** Unexpected offers that may be taken aside when there is room, so that their sends can complete. */
    public final Chain<Arrival> wantingRoom = new Chain<>();

    /** The credit that the other rank has spent, and how much of that is ready to go back. */
    public int spent;

    public int returnable;

    Connection(Peer joined, int context, int rank, boolean high, Sender sender, int fullCredit) {
        this.joined = joined;
        this.context = context;
        this.rank = rank;
        this.high = high;
        this.sender = sender;
        this.fullCredit = fullCredit;
        this.credit = fullCredit;
        this.maxWhole = sender.maxMessageBytes() - Envelope.BODY;
    }

    boolean canGoWhole(int length) {
        return length <= maxWhole && Sizes.cost(length) <= credit;
    }

    /** Each of these writes one frame, or returns false if there is no room. */
    boolean tryWhole(int tag, int ticket, Object src, long position, int length) {
        try (Claim claim = tryClaim(Envelope.WHOLE, Envelope.BODY + length)) {
            if (claim == null) {
                return false;
            }
            claim.putInt(Envelope.TAG, tag).putInt(Envelope.TICKET, ticket);
            Bytes.write(claim, Envelope.BODY, src, position, length);
            claim.commit(Envelope.BODY + length);
            credit -= Sizes.cost(length);
            return true;
        }
    }

    boolean tryOffer(int tag, int ticket, int length) {
        Claim claim = tryClaim(Envelope.OFFER, Envelope.OFFER_BYTES);
        if (claim != null) {
            claim.putInt(Envelope.TAG, tag).putInt(Envelope.TICKET, ticket).putInt(Envelope.LENGTH, length);
            claim.commit(Envelope.OFFER_BYTES);
        }
        return claim != null;
    }

    /** A part is an eighth of the slot, so that both ranks copy at once. */
    boolean tryPart(Operation send) {
        int length = Math.min(send.length - send.sent, sender.maxMessageBytes() / 2);
        try (Claim claim = tryClaim(Envelope.PART, length)) {
            if (claim == null) {
                return false;
            }
            Bytes.write(claim, 0, send.memory, send.position + send.sent, length);
            claim.commit(length);
            send.sent += length;
            return true;
        }
    }

    boolean trySignal(int kind, long first, long second) {
        Claim claim = tryClaim(kind, Envelope.SIGNAL_BYTES);
        if (claim != null) {
            claim.putLong(Envelope.FIRST, first).putLong(Envelope.SECOND, second);
            claim.commit(Envelope.SIGNAL_BYTES);
        }
        return claim != null;
    }

    private @Nullable Claim tryClaim(int kind, int length) {
        joined.framesSent++;
        return sender.tryClaim(Envelope.label(context, kind), length);
    }
}
