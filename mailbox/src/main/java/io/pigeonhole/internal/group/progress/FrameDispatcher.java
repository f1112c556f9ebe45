package io.pigeonhole.internal.group.progress;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.internal.group.matching.Inbox;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.message.RootAccess;
import java.nio.channels.Selector;

/** One of this rank's two mailboxes. It passes each frame to the part of the group that it is meant for. */
final class FrameDispatcher implements MessageHandler {

    private final Receiver receiver;
    private final boolean high;
    private final Peer[] bySlot;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Barrier barrier;
    private boolean departure;

    FrameDispatcher(RankResources.Side side, Peer[] peers, Inbox inbox, Outbox outbox, Barrier barrier) {
        this.receiver = side.receiver;
        this.high = side.high;
        this.bySlot = new Peer[peers.length];
        for (Peer peer : peers) {
            bySlot[side.slotOfRank[peer.rank]] = peer;
        }
        this.inbox = inbox;
        this.outbox = outbox;
        this.barrier = barrier;
    }

    int poll(int limit) {
        return receiver.poll(this, limit);
    }

    /** Takes every frame that was there when it was called. Credit and tokens keep senders from prolonging it. */
    void drain() {
        RootAccess.INSTANCE.lookAtAll(receiver); // a send that raced a sleep may have left its bit down
        int polled;
        do {
            polled = receiver.poll(this);
        } while (polled >= MessageView.MAX_PER_POLL);
    }

    long prepareSelect(Selector selector) {
        return receiver.prepareSelect(selector);
    }

    /** Whether a frame has sealed some rank's fate since this was last asked. */
    boolean takeDeparture() {
        boolean was = departure;
        departure = false;
        return was;
    }

    @Override
    public void onMessage(Message frame) {
        Peer peer = bySlot[frame.slot()];
        if (peer.lost || peer.fate == Peer.Fate.GARBLED) {
            return;
        }
        peer.heard = true;
        boolean valid = switch (frame.tag()) {
            case Envelope.WHOLE -> inbox.onWhole(peer.connection(high), frame);
            case Envelope.OFFER -> inbox.onOffer(peer.connection(high), frame);
            case Envelope.PART -> inbox.onPart(peer.connection(high), frame);
            default -> high && frame.length() == Envelope.SIGNAL_BYTES && onSignal(peer, frame);
        };
        if (!valid) {
            seal(peer, Peer.Fate.GARBLED);
        }
    }

    private boolean onSignal(Peer peer, Message frame) {
        long first = frame.getLong(Envelope.FIRST);
        long second = frame.getLong(Envelope.SECOND);
        return switch (frame.tag()) {
            case Envelope.ACCEPT -> outbox.onAccept(peer, first);
            case Envelope.ACK -> outbox.onAck(peer, first);
            case Envelope.CREDIT -> outbox.onCredit(peer, first, second);
            case Envelope.ARRIVE -> barrier.onArrive(peer, first, second);
            case Envelope.LEAVE -> {
                seal(peer, Peer.Fate.LEFT);
                yield true;
            }
            default -> false;
        };
    }

    private void seal(Peer peer, Peer.Fate fate) {
        peer.fate = fate;
        departure = true;
    }
}
