package io.pigeonhole.internal.group.progress;

import io.pigeonhole.Message;
import io.pigeonhole.internal.group.matching.Inbox;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Peer;
import org.jspecify.annotations.Nullable;

/**
 * One group's traffic. The group that was joined has context 0. A split group has another number, which its frames
 * carry through the same slots, and its own peers, credit and queues. So everything below here counts in the ranks of
 * its own group, and knows of no other group.
 */
final class Context {
    final int id;
    final int rank;
    final Peer[] peers;
    final Completions completions;
    final Outbox outbox;
    final Inbox inbox;

    /** By rank in the joined group; null for those that are not in this one. */
    private final @Nullable Peer[] byJoinedRank;

    boolean closed;

    Context(int id, int rank, Peer[] peers, int joinedSize, Completions completions, Limits limits) {
        this.id = id;
        this.rank = rank;
        this.peers = peers;
        this.completions = completions;
        this.outbox = new Outbox(rank, peers, completions, limits.sendTokens());
        this.inbox = new Inbox(peers, outbox, completions, limits.unexpectedBytes());
        this.byJoinedRank = new Peer[joinedSize];
        for (Peer peer : peers) {
            byJoinedRank[peer.joined.rank] = peer;
        }
    }

    @Nullable
    Peer peerFor(Peer joined) {
        return byJoinedRank[joined.rank];
    }

    /** Passes a frame to the part that it is meant for. Returns how its sender has ended, if the frame tells. */
    Peer.@Nullable Fate onFrame(Peer peer, boolean high, int kind, Message frame) {
        boolean signal = high && frame.length() == Envelope.SIGNAL_BYTES;
        if (signal && kind == Envelope.LEAVE) {
            return Peer.Fate.LEFT;
        }
        boolean valid = switch (kind) {
            case Envelope.WHOLE -> inbox.onWhole(peer.connection(high), frame);
            case Envelope.OFFER -> inbox.onOffer(peer.connection(high), frame);
            case Envelope.PART -> inbox.onPart(peer.connection(high), frame);
            default -> signal && onSignal(peer, kind, frame.getLong(Envelope.FIRST), frame.getLong(Envelope.SECOND));
        };
        return valid ? null : Peer.Fate.GARBLED;
    }

    /** Tells the other ranks that this one is closing, after the signals that it owes them. */
    void sayGoodbye() {
        for (Peer peer : peers) {
            if (peer.rank != rank) {
                outbox.reserveSignals(peer.rank);
                outbox.signal(peer.rank, Envelope.LEAVE, 0, 0);
            }
        }
    }

    /** From now on no callback runs, no frame is taken in, and no caller's memory is touched. */
    void close() {
        closed = true;
        completions.close();
        outbox.dropSends();
    }

    private boolean onSignal(Peer peer, int kind, long first, long second) {
        return switch (kind) {
            case Envelope.ACCEPT -> outbox.onAccept(peer, first);
            case Envelope.ACK -> outbox.onAck(peer, first);
            case Envelope.CREDIT -> outbox.onCredit(peer, first, second);
            case Envelope.WAKE -> true;
            default -> false;
        };
    }
}
