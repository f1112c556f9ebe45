package io.pigeonhole.internal.group.progress;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.internal.group.membership.RankResources;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.message.MessageView;
import io.pigeonhole.internal.message.RootAccess;
import java.nio.channels.Selector;

/** One of this rank's two mailboxes. It passes each frame to the group that it is meant for. */
final class FrameDispatcher implements MessageHandler {

    private final Receiver receiver;
    private final boolean high;
    private final Peer[] bySlot;
    private final Contexts contexts;
    private boolean departure;

    FrameDispatcher(RankResources.Side side, Contexts contexts) {
        this.receiver = side.receiver;
        this.high = side.high;
        this.contexts = contexts;
        this.bySlot = new Peer[side.slotOfRank.length];
        for (Peer peer : contexts.joined.peers) {
            bySlot[side.slotOfRank[peer.rank]] = peer;
        }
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
        Peer sender = bySlot[frame.slot()];
        if (sender.isIgnored()) {
            return;
        }
        sender.heard = true;
        int label = frame.tag();
        int id = Envelope.context(label);
        if (id == 0) {
            deliver(contexts.joined, sender, label, frame);
            return;
        }
        Context context = contexts.find(id);
        Peer peer = context == null ? null : context.peerFor(sender);
        if (context != null && peer != null) {
            if (!context.closed && !peer.isIgnored()) {
                deliver(context, peer, Envelope.kind(label), frame);
            }
        } else if (context != null || id >= contexts.unusedId) { // any other group has been closed here
            seal(sender, Peer.Fate.GARBLED);
        }
    }

    private void deliver(Context context, Peer peer, int kind, Message frame) {
        Peer.Fate fate = context.onFrame(peer, high, kind, frame);
        if (fate != null) {
            seal(peer, fate);
        }
    }

    private void seal(Peer peer, Peer.Fate fate) {
        peer.fate = fate;
        departure = true;
    }
}
