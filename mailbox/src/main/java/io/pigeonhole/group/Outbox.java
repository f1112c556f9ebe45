package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Takes sends and signals to their lanes without ever waiting, and follows each send until it is complete. */
final class Outbox {
    /** One lane's turn, so that a long message does not keep this rank from its mailboxes. */
    private static final int FRAMES_PER_TURN = 64;

    private final int self;
    private final Peer[] peers;
    private final Completions completions;
    private final Chain<Lane> backlog = new Chain<>();
    private int backlogged;

    /** A token is an index here, and names its send in the receiver's signals. */
    private final List<@Nullable Operation> byToken = new ArrayList<>();

    private final IntArrayList freeTokens = new IntArrayList();
    private int tokensLeft;

    Outbox(int self, Peer[] peers, Completions completions, int tokens) {
        this.self = self;
        this.peers = peers;
        this.completions = completions;
        this.tokensLeft = tokens;
    }

    /** The tokens that requests may still take. A blocking send needs none of them. */
    int tokensLeft() {
        return tokensLeft;
    }

    boolean hasBacklog() {
        return backlogged > 0;
    }

    boolean hasUnsentSignals() {
        if (hasBacklog()) {
            for (Peer peer : peers) {
                if (!peer.high.signals.isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean isShortOfCredit(int rank, boolean high, int length) {
        return peers[rank].lane(high).credit < Sizes.cost(length);
    }

    /** The short path of a buffered send, which needs no operation if it can go whole and at once. */
    boolean trySend(int rank, boolean high, int tag, Object src, int offset, int length) {
        Peer peer = peers[rank];
        Lane lane = peer.lane(high);
        return !peer.lost
                && !lane.inBacklog.isLinked()
                && lane.canGoWhole(length)
                && lane.tryWhole(tag, Envelope.BUFFERED, src, offset, length);
    }

    void start(Operation send) {
        Peer peer = peers[send.rank];
        if (peer.lost) {
            completions.finish(send, self, send.tag, send.length, peer.loss());
            return;
        }
        takeToken(send);
        send.stage = Operation.Stage.QUEUED;
        Lane lane = peer.lane(send.mode.high);
        if (lane.inBacklog.isLinked() || !tryBegin(lane, send)) {
            lane.sends.add(send.link);
            addToBacklog(lane);
        }
    }

    void withdraw(Operation send) {
        send.link.unlink();
        returnToken(send);
        completions.withdrawn(send);
    }

    void signal(int rank, int kind, long first, long second) {
        Peer peer = peers[rank];
        Lane lane = peer.high;
        if (!peer.lost && (!lane.signals.isEmpty() || !lane.trySignal(kind, first, second))) {
            lane.signals.add(new Lane.Signal(kind, first, second));
            addToBacklog(lane);
        }
    }

    /** Gives each lane with a backlog one turn, and returns how many frames were written. */
    int flush() {
        int frames = 0;
        for (int turns = backlogged; turns > 0; turns--) {
            Lane lane = Objects.requireNonNull(backlog.peek());
            for (int left = FRAMES_PER_TURN; left > 0 && tryNextFrame(lane); left--) {
                frames++;
            }
            lane.inBacklog.unlink();
            backlogged--;
            if (!lane.signals.isEmpty() || !lane.sends.isEmpty()) {
                addToBacklog(lane);
            }
        }
        return frames;
    }

    /** Like the other two signals' handlers, it returns false if the signal cannot be right. */
    boolean onAccept(Peer peer, long token) {
        Operation send = find(peer, token, Operation.Stage.OFFERED);
        if (send != null) {
            Lane lane = peer.lane(send.mode.high);
            send.stage = Operation.Stage.STREAMING;
            send.sent = 0;
            lane.sends.add(send.link);
            addToBacklog(lane);
        }
        return send != null;
    }

    boolean onAck(Peer peer, long token) {
        Operation send = find(peer, token, Operation.Stage.UNACKNOWLEDGED);
        if (send != null) {
            finish(send, null);
        }
        return send != null;
    }

    boolean onCredit(Peer peer, long priority, long credit) {
        Lane lane = peer.lane(priority == 1);
        if (priority >>> 1 != 0 || credit <= 0 || credit > lane.fullCredit - lane.credit) {
            return false;
        }
        lane.credit += (int) credit;
        return true;
    }

    void onLost(Peer peer, RankLostException loss) {
        peer.high.signals.clear();
        for (int token = 0; token < byToken.size(); token++) {
            Operation send = byToken.get(token);
            if (send != null && send.rank == peer.rank) {
                send.link.unlink();
                finish(send, loss);
            }
        }
    }

    private boolean tryNextFrame(Lane lane) {
        Lane.Signal signal = lane.signals.peek();
        if (signal != null) {
            return lane.trySignal(signal.kind(), signal.first(), signal.second()) && lane.signals.poll() != null;
        }
        Operation send = lane.sends.peek();
        if (send == null) {
            return false;
        }
        if (Bytes.hasShrunk(send.memory, send.offset + send.length)) {
            onShrunk(send);
            return true;
        }
        if (send.stage == Operation.Stage.QUEUED) {
            return tryBegin(lane, send);
        }
        if (!lane.tryPart(send)) {
            return false;
        }
        if (send.sent == send.length) {
            written(send);
        }
        return true;
    }

    /** An accepted offer cannot be taken back, so its parts still go before the send fails. */
    private void onShrunk(Operation send) {
        send.spoiled = true;
        if (send.stage == Operation.Stage.QUEUED) {
            send.link.unlink();
            finish(send, null);
        } else {
            send.memory = ((ByteBuffer) send.memory).duplicate().clear();
        }
    }

    private boolean tryBegin(Lane lane, Operation send) {
        int ticket = Envelope.ticket(send.token, send.mode.completion);
        if (lane.canGoWhole(send.length)) {
            if (!lane.tryWhole(send.tag, ticket, send.memory, send.offset, send.length)) {
                return false;
            }
            written(send);
        } else {
            if (!lane.tryOffer(send.tag, ticket, send.length)) {
                return false;
            }
            send.link.unlink();
            send.stage = Operation.Stage.OFFERED;
        }
        return true;
    }

    private void written(Operation send) {
        send.link.unlink();
        if (send.mode.completion == Envelope.BUFFERED) {
            finish(send, null);
        } else {
            send.stage = Operation.Stage.UNACKNOWLEDGED;
        }
    }

    private void finish(Operation send, @Nullable RankLostException loss) {
        MailboxException error = loss == null && send.spoiled ? Bytes.shrinkage() : loss;
        send.spoiled = false;
        returnToken(send);
        completions.finish(send, self, send.tag, send.length, error);
    }

    private void addToBacklog(Lane lane) {
        if (!lane.inBacklog.isLinked()) {
            backlog.add(lane.inBacklog);
            backlogged++;
        }
    }

    private @Nullable Operation find(Peer peer, long token, Operation.Stage stage) {
        Operation send = token >= 0 && token < byToken.size() ? byToken.get((int) token) : null;
        return send != null && send.rank == peer.rank && send.stage == stage ? send : null;
    }

    private void takeToken(Operation send) {
        if (freeTokens.isEmpty()) {
            send.token = byToken.size();
            byToken.add(send);
        } else {
            send.token = freeTokens.popInt();
            byToken.set(send.token, send);
        }
        tokensLeft -= send.request == null ? 0 : 1;
    }

    private void returnToken(Operation send) {
        byToken.set(send.token, null);
        freeTokens.pushInt(send.token);
        tokensLeft += send.request == null ? 0 : 1;
    }
}
