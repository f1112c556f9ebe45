package io.pigeonhole.internal.group.matching;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.group.BufferTooSmallException;
import io.pigeonhole.group.Group;
import io.pigeonhole.group.RankLostException;
import io.pigeonhole.internal.group.transport.Arrival;
import io.pigeonhole.internal.group.transport.Bytes;
import io.pigeonhole.internal.group.transport.Chain;
import io.pigeonhole.internal.group.transport.Completions;
import io.pigeonhole.internal.group.transport.Connection;
import io.pigeonhole.internal.group.transport.Envelope;
import io.pigeonhole.internal.group.transport.Operation;
import io.pigeonhole.internal.group.transport.Outbox;
import io.pigeonhole.internal.group.transport.Peer;
import io.pigeonhole.internal.group.transport.Sizes;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together. Each {@code on} method returns false for a frame that cannot be right. */
public final class Inbox {
    private final Peer[] peers;
    private final Outbox outbox;
    private final Completions completions;
    private final PostedReceives posted = new PostedReceives();
    private final UnexpectedMessages unexpected = new UnexpectedMessages();
    private final ArrivalPool pool = new ArrivalPool();

    /** Whether the offers or the room have changed since the connections were last looked at. */
    private boolean offersMayFit;

    private final long fullRoom;
    private long room;

    /** Deaths that no receive from any source has reported yet. */
    private final Queue<Peer> unreported = new ArrayDeque<>();

    private int othersLeft;
    private @Nullable Peer lastLost;

    public Inbox(Peer[] peers, Outbox outbox, Completions completions, long room) {
        this.peers = peers;
        this.outbox = outbox;
        this.completions = completions;
        this.fullRoom = room;
        this.room = room;
        this.othersLeft = peers.length - 1;
    }

    public boolean hasUnexpected() {
        return !unexpected.isEmpty();
    }

    /** Whether a receive from any source that finds no message fails. */
    public boolean hasLossToReport() {
        return lastLost != null && (othersLeft == 0 || !unreported.isEmpty());
    }

    public void start(Operation receive) {
        Arrival arrival = unexpected.find(receive.rank, receive.tag);
        if (arrival == null) {
            Peer lost = lastLost == null ? null : lossFor(receive.rank);
            if (lost == null) {
                posted.add(receive);
            } else {
                fail(receive, lost.loss());
            }
        } else if (arrival.stage == Arrival.Stage.LOST || fits(receive, arrival.source, arrival.tag, arrival.length)) {
            unexpected.remove(arrival);
            match(arrival, receive);
        }
    }

    public void withdraw(Operation receive) {
        posted.remove(receive);
        completions.withdrawn(receive);
    }

    public boolean onWhole(Connection connection, Message frame) {
        int length = frame.length() - Envelope.BODY;
        if (length < 0) {
            return false;
        }
        int tag = frame.getInt(Envelope.TAG);
        int ticket = frame.getInt(Envelope.TICKET);
        connection.spent += Sizes.cost(length);
        if (!Envelope.isValid(tag, ticket) || connection.spent > connection.fullCredit) {
            return false;
        }
        Operation receive = takeReceive(connection.rank, tag, length);
        if (receive == null) {
            putAside(connection, frame, pool.take(connection, Arrival.Stage.WHOLE, tag, ticket, length));
            return true;
        }
        Bytes.read(frame, Envelope.BODY, receive.memory, receive.offset, length);
        acknowledge(connection, ticket, Envelope.completion(ticket) != Envelope.BUFFERED);
        returnCredit(connection, length);
        completions.finish(receive, connection.rank, tag, length, null);
        return true;
    }

    public boolean onOffer(Connection connection, Message frame) {
        if (frame.length() != Envelope.OFFER_BYTES) {
            return false;
        }
        int tag = frame.getInt(Envelope.TAG);
        int ticket = frame.getInt(Envelope.TICKET);
        int length = frame.getInt(Envelope.LENGTH);
        if (!Envelope.isValid(tag, ticket) || length < 0 || length > Group.MAX_MESSAGE_BYTES) {
            return false;
        }
        Arrival arrival = pool.take(connection, Arrival.Stage.OFFERED, tag, ticket, length);
        Operation receive = takeReceive(connection.rank, tag, length);
        if (receive != null) {
            match(arrival, receive);
            return true;
        }
        unexpected.add(arrival);
        connection.offered.add(arrival.inConnection);
        if (Envelope.completion(ticket) != Envelope.MATCHED && Sizes.cost(length) <= fullRoom) {
            connection.wantingRoom.add(arrival.forRoom);
            offersMayFit = true;
        }
        return true;
    }

    public boolean onPart(Connection connection, Message frame) {
        Arrival arrival = connection.accepted.peek();
        int length = frame.length();
        if (arrival == null || length > arrival.length - arrival.received) {
            return false;
        }
        Operation receive = arrival.receive;
        if (receive == null) {
            frame.getBytes(0, arrival.aside, arrival.received, length);
        } else if (Bytes.hasShrunk(receive.memory, receive.offset + arrival.received + length)) {
            arrival.spoiled = true;
        } else {
            Bytes.read(frame, 0, receive.memory, receive.offset + arrival.received, length);
        }
        arrival.received += length;
        if (arrival.received == arrival.length) {
            arrival.inConnection.unlink();
            acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) != Envelope.BUFFERED);
            if (receive != null) {
                finish(arrival, receive, arrival.spoiled ? Bytes.shrinkage() : null);
            }
        }
        return true;
    }

    /** Accepts unexpected offers while they fit, high priority first, and returns how many. */
    public int takeOffersAside() {
        if (!offersMayFit) {
            return 0;
        }
        int count = 0;
        for (Peer peer : peers) {
            count += takeOffersAside(peer.high);
        }
        for (Peer peer : peers) {
            count += takeOffersAside(peer.normal);
        }
        offersMayFit = false;
        return count;
    }

    private int takeOffersAside(Connection connection) {
        int count = 0;
        for (Arrival next; (next = connection.wantingRoom.peek()) != null && Sizes.cost(next.length) <= room; count++) {
            pool.giveArray(next);
            room -= Sizes.cost(next.length);
            accept(next);
        }
        return count;
    }

    /** Keeps the messages that came in full, and fails the receives that needed more from the rank. */
    public void onLost(Peer peer, RankLostException loss) {
        for (Connection connection : List.of(peer.normal, peer.high)) {
            dropAll(connection.offered, loss);
            dropAll(connection.accepted, loss);
        }
        offersMayFit = true;
        othersLeft--;
        lastLost = peer;
        List<Operation> failed = posted.takeAllFrom(peer.rank);
        if (peer.fate != Peer.Fate.LEFT || othersLeft == 0) {
            boolean reported = failed.addAll(posted.takeAllFrom(Group.ANY_SOURCE));
            if (!reported) {
                unreported.add(peer);
            }
        }
        for (Operation receive : failed) {
            fail(receive, loss);
        }
    }

    private @Nullable Peer lossFor(int source) {
        if (source != Group.ANY_SOURCE) {
            return peers[source].lost ? peers[source] : null;
        }
        return unreported.isEmpty() && othersLeft == 0 ? lastLost : unreported.poll();
    }

    private @Nullable Operation takeReceive(int source, int tag, int length) {
        Operation receive;
        do {
            receive = posted.take(source, tag);
        } while (receive != null && !fits(receive, source, tag, length));
        return receive;
    }

    /** A receive that cannot take the message finishes here, and leaves it for the next. */
    private boolean fits(Operation receive, int source, int tag, int length) {
        MailboxException error = null;
        if (length <= receive.length) {
            if (!Bytes.hasShrunk(receive.memory, receive.offset + length)) {
                return true;
            }
            error = Bytes.shrinkage();
        } else if (receive.length != Operation.PROBE) {
            error = new BufferTooSmallException(source, tag, length, receive.length);
        }
        completions.finish(receive, source, tag, length, error);
        return false;
    }

    private void putAside(Connection connection, Message frame, Arrival arrival) {
        pool.giveArray(arrival);
        frame.getBytes(Envelope.BODY, arrival.aside, 0, arrival.length);
        unexpected.add(arrival);
        acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.DELIVERED);
    }

    private void match(Arrival arrival, Operation receive) {
        arrival.receive = receive;
        receive.stage = Operation.Stage.FILLING;
        switch (arrival.stage) {
            case WHOLE -> {
                Connection connection = connectionOf(arrival);
                Bytes.copy(arrival.aside, receive.memory, receive.offset, arrival.length);
                acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.MATCHED);
                returnCredit(connection, arrival.length);
                finish(arrival, receive, null);
            }
            case LOST -> finish(arrival, receive, peers[arrival.source].loss());
            case OFFERED -> {
                offersMayFit |= arrival.forRoom.isLinked();
                accept(arrival);
            }
            case ACCEPTED -> {
                Bytes.copy(arrival.aside, receive.memory, receive.offset, arrival.received);
                pool.dropArray(arrival);
                room += Sizes.cost(arrival.length);
                offersMayFit = true;
                if (!arrival.inConnection.isLinked()) {
                    finish(arrival, receive, null);
                }
            }
        }
    }

    private void accept(Arrival arrival) {
        arrival.stage = Arrival.Stage.ACCEPTED;
        arrival.forRoom.unlink();
        arrival.inConnection.unlink();
        connectionOf(arrival).accepted.add(arrival.inConnection);
        outbox.signal(arrival.source, Envelope.ACCEPT, Envelope.token(arrival.ticket), 0);
    }

    private void dropAll(Chain<Arrival> incomplete, RankLostException loss) {
        for (Arrival arrival; (arrival = incomplete.poll()) != null; ) {
            if (arrival.receive != null) {
                finish(arrival, arrival.receive, loss);
            } else {
                arrival.forRoom.unlink();
                room += arrival.stage == Arrival.Stage.ACCEPTED ? Sizes.cost(arrival.length) : 0;
                pool.dropArray(arrival);
                arrival.stage = Arrival.Stage.LOST;
            }
        }
    }

    private void acknowledge(Connection connection, int ticket, boolean wanted) {
        if (wanted) {
            outbox.signal(connection.rank, Envelope.ACK, Envelope.token(ticket), 0);
        }
    }

    /** Credit goes back a quarter at a time, so that it costs a signal only now and then. */
    private void returnCredit(Connection connection, int length) {
        connection.returnable += Sizes.cost(length);
        if (connection.returnable >= connection.fullCredit / 4) {
            outbox.signal(connection.rank, Envelope.CREDIT, connection.high ? 1 : 0, connection.returnable);
            connection.spent -= connection.returnable;
            connection.returnable = 0;
        }
    }

    private void finish(Arrival arrival, Operation receive, @Nullable MailboxException error) {
        completions.finish(receive, arrival.source, arrival.tag, arrival.length, error);
        pool.recycle(arrival);
    }

    private void fail(Operation receive, RankLostException loss) {
        completions.finish(receive, receive.rank, receive.tag, 0, loss);
    }

    private Connection connectionOf(Arrival arrival) {
        return peers[arrival.source].connection(arrival.high);
    }
}
