package io.pigeonhole.internal.group.transport;

import io.pigeonhole.MailboxException;
import io.pigeonhole.group.RankLostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Takes sends and signals to their connections without ever waiting, and follows each send until it is complete. */
public final class Outbox {
    /** One connection's turn, so that a long message does not keep this rank from its mailboxes. */
    private static final int FRAMES_PER_TURN = 64;

    private final int self;
    private final Peer[] peers;
    private final Completions completions;
    private final Chain<Connection> backlog = new Chain<>();
    private int backlogged;

    /** A token is an index here, and names its send in the receiver's signals. */
    private final List<@Nullable Operation> byToken = new ArrayList<>();

    private final IntArrayList freeTokens = new IntArrayList();
    private int tokensLeft;

    public final BooleanSupplier tokenIsFree = () -> tokensLeft > 0;

    public Outbox(int self, Peer[] peers, Completions completions, int tokens) {
        this.self = self;
        this.peers = peers;
        this.completions = completions;
        this.tokensLeft = tokens;
    }

    /** The tokens that requests may still take. A blocking send needs none of them. */
    public int tokensLeft() {
        return tokensLeft;
    }

    public boolean hasBacklog() {
        return backlogged > 0;
    }

    public boolean hasUnsentSignals() {
        if (hasBacklog()) {
            for (Peer peer : peers) {
                if (!peer.high.signals.isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    public boolean isShortOfCredit(int rank, boolean high, int length) {
        return peers[rank].connection(high).credit < Sizes.cost(length);
    }

    /** The short path of a buffered send, which needs no operation if it can go whole and at once. */
    public boolean trySend(int rank, boolean high, int tag, Object src, long position, int length) {
        Peer peer = peers[rank];
        Connection connection = peer.connection(high);
        return !peer.lost
                && !connection.inBacklog.isLinked()
                && connection.canGoWhole(length)
                && connection.tryWhole(tag, Envelope.BUFFERED, src, position, length);
    }

    public void start(Operation send) {
        Peer peer = peers[send.rank];
        if (peer.lost) {
            completions.finish(send, self, send.tag, send.length, peer.loss());
            return;
        }
        takeToken(send);
        send.stage = Operation.Stage.QUEUED;
        Connection connection = peer.connection(send.mode.high());
        if (connection.inBacklog.isLinked() || !tryBegin(connection, send)) {
            connection.sends.add(send.link);
            addToBacklog(connection);
        }
    }

    public void withdraw(Operation send) {
        send.link.unlink();
        returnToken(send);
        completions.withdrawn(send);
    }

    /** Writes no more of any send. Signals still go. */
    public void dropSends() {
        for (int token = 0; token < byToken.size(); token++) {
            Operation send = byToken.set(token, null);
            if (send != null) {
                send.link.unlink();
            }
        }
    }

    /** Comes before a step that may signal a rank once or twice, while that step can still fail without a trace. */
    public void reserveSignals(int rank) {
        if (hasBacklog()) {
            peers[rank].high.signals.reserve();
        }
    }

    /** Follows {@link #reserveSignals}, and allocates nothing. */
    public void signal(int rank, int kind, long first, long second) {
        Peer peer = peers[rank];
        Connection connection = peer.high;
        if (!peer.lost && (!connection.signals.isEmpty() || !connection.trySignal(kind, first, second))) {
            connection.signals.add(kind, first, second);
            addToBacklog(connection);
        }
    }

    /** Follows {@link #reserveSignals} too, once a message has come as far as its sender wants to hear of. */
    public void acknowledge(Connection connection, int ticket, boolean wanted) {
        if (wanted) {
            signal(connection.rank, Envelope.ACK, Envelope.token(ticket), 0);
        }
    }

    /** Credit goes back a quarter at a time, so that it costs a signal only now and then. */
    public void returnCredit(Connection connection, int length) {
        connection.returnable += Sizes.cost(length);
        if (connection.returnable >= connection.fullCredit / 4) {
            signal(connection.rank, Envelope.CREDIT, connection.high ? 1 : 0, connection.returnable);
            connection.spent -= connection.returnable;
            connection.returnable = 0;
        }
    }

    /** A rank whose slot is full has frames to read, and so needs no waking. */
    public void wake(int rank) {
        if (!peers[rank].lost) {
            peers[rank].high.trySignal(Envelope.WAKE, 0, 0);
        }
    }

    /** Gives each connection with a backlog one turn, and returns how many frames were written. */
    public int flush() {
        int frames = 0;
        for (int turns = backlogged; turns > 0; turns--) {
            Connection connection = Objects.requireNonNull(backlog.peek());
            for (int left = FRAMES_PER_TURN; left > 0 && tryNextFrame(connection); left--) {
                frames++;
            }
            connection.inBacklog.unlink();
            backlogged--;
            if (!connection.signals.isEmpty() || !connection.sends.isEmpty()) {
                addToBacklog(connection);
            }
        }
        return frames;
    }

    /** Like the other two signals' handlers, it returns false if the signal cannot be right. */
    public boolean onAccept(Peer peer, long token) {
        Operation send = find(peer, token, Operation.Stage.OFFERED);
        if (send != null) {
            Connection connection = peer.connection(send.mode.high());
            send.stage = Operation.Stage.STREAMING;
            send.sent = 0;
            connection.sends.add(send.link);
            addToBacklog(connection);
        }
        return send != null;
    }

    public boolean onAck(Peer peer, long token) {
        Operation send = find(peer, token, Operation.Stage.UNACKNOWLEDGED);
        if (send != null) {
            finish(send, null);
        }
        return send != null;
    }

    public boolean onCredit(Peer peer, long priority, long credit) {
        Connection connection = peer.connection(priority == 1);
        if (priority >>> 1 != 0 || credit <= 0 || credit > connection.fullCredit - connection.credit) {
            return false;
        }
        connection.credit += (int) credit;
        return true;
    }

    public void onLost(Peer peer, RankLostException loss) {
        peer.high.signals.clear();
        for (int token = 0; token < byToken.size(); token++) {
            Operation send = byToken.get(token);
            if (send != null && send.rank == peer.rank) {
                send.link.unlink();
                finish(send, loss);
            }
        }
    }

    private boolean tryNextFrame(Connection connection) {
        if (!connection.signals.isEmpty()) {
            return connection.signals.tryWriteTo(connection);
        }
        Operation send = connection.sends.peek();
        if (send == null) {
            return false;
        }
        if (Bytes.hasShrunk(send.memory, send.position + send.length)) {
            onShrunk(send);
            return true;
        }
        if (send.stage == Operation.Stage.QUEUED) {
            return tryBegin(connection, send);
        }
        if (!connection.tryPart(send)) {
            return false;
        }
        if (send.sent == send.length) {
            written(send);
        }
        return true;
    }

    /** An accepted offer cannot be taken back, so its parts still go before the send fails. */
    private void onShrunk(Operation send) {
        send.error = Bytes.shrinkage();
        if (send.stage == Operation.Stage.QUEUED) {
            send.link.unlink();
            finish(send, null);
        } else {
            send.memory = ((ByteBuffer) send.memory).duplicate().clear();
        }
    }

    private boolean tryBegin(Connection connection, Operation send) {
        int ticket = Envelope.ticket(send.token, send.mode.completion());
        if (connection.canGoWhole(send.length)) {
            if (!connection.tryWhole(send.tag, ticket, send.memory, send.position, send.length)) {
                return false;
            }
            written(send);
        } else {
            if (!connection.tryOffer(send.tag, ticket, send.length)) {
                return false;
            }
            send.link.unlink();
            send.stage = Operation.Stage.OFFERED;
        }
        return true;
    }

    private void written(Operation send) {
        send.link.unlink();
        if (send.mode.completion() == Envelope.BUFFERED) {
            finish(send, null);
        } else {
            send.stage = Operation.Stage.UNACKNOWLEDGED;
        }
    }

    private void finish(Operation send, @Nullable RankLostException loss) {
        MailboxException error = loss == null ? send.error : loss;
        send.error = null;
        returnToken(send);
        completions.finish(send, self, send.tag, send.length, error);
    }

    private void addToBacklog(Connection connection) {
        if (!connection.inBacklog.isLinked()) {
            backlog.add(connection.inBacklog);
            backlogged++;
        }
    }

    private @Nullable Operation find(Peer peer, long token, Operation.Stage stage) {
        Operation send = token >= 0 && token < byToken.size() ? byToken.get((int) token) : null;
        return send != null && send.rank == peer.rank && send.stage == stage ? send : null;
    }

    private void takeToken(Operation send) {
        if (freeTokens.isEmpty()) {
            freeTokens.ensureCapacity(byToken.size() + 1); // so that returning it cannot fail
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
