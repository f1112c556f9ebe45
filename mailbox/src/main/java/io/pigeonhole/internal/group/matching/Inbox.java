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
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Brings messages and receives together. Each {@code on} method returns false for a frame that cannot be right.
 *
 * <p>Each step allocates all that it needs before it changes anything. If the heap is full, the frame stays in its slot
 * and the step is repeated.
 */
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

    private final Losses losses;

    public Inbox(Peer[] peers, Outbox outbox, Completions completions, long room) {
        this.peers = peers;
        this.outbox = outbox;
        this.completions = completions;
        this.fullRoom = room;
        this.room = room;
        this.losses = new Losses(peers);
    }

    public boolean hasUnexpected() {
        return !unexpected.isEmpty();
    }

    /** Whether a receive from any source that finds no message fails. */
    public boolean hasLossToReport() {
        return losses.hasOneToReport();
    }

    public void start(Operation receive) {
        Arrival arrival = unexpected.find(receive);
        if (arrival == null) {
            RankLostException loss = losses.reportTo(receive.rank);
            if (loss == null) {
                posted.add(receive);
            } else {
                fail(receive, loss);
            }
        } else if (arrival.stage == Arrival.Stage.LOST || receive.fits(arrival.length)) {
            outbox.reserveSignals(arrival.source);
            unexpected.remove(arrival);
            match(arrival, receive);
        } else {
            completions.finish(
                    receive,
                    arrival.source,
                    arrival.tag,
                    arrival.length,
                    misfit(receive, arrival.source, arrival.tag, arrival.length));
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
        if (!Envelope.isValid(tag, ticket) || connection.spent + Sizes.cost(length) > connection.fullCredit) {
            return false;
        }
        outbox.reserveSignals(connection.rank);
        Operation receive = takeReceive(connection, tag, length);
        if (receive == null) {
            putAside(connection, frame, pool.take(connection, Arrival.Stage.WHOLE, tag, ticket, length));
            return true;
        }
        connection.spent += Sizes.cost(length);
        Bytes.read(frame, Envelope.BODY, receive.memory, receive.position, receive.roomFor(0, length));
        outbox.acknowledge(connection, ticket, Envelope.completion(ticket) != Envelope.BUFFERED);
        outbox.returnCredit(connection, length);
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
        outbox.reserveSignals(connection.rank);
        Operation receive = takeReceive(connection, tag, length);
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
        outbox.reserveSignals(connection.rank);
        Operation receive = arrival.receive;
        if (receive == null) {
            frame.getBytes(0, arrival.aside, arrival.received, length);
        } else if (arrival.received < receive.length) {
            long position = receive.position + arrival.received;
            int kept = receive.roomFor(arrival.received, length);
            if (Bytes.hasShrunk(receive.memory, position + kept)) {
                arrival.error = Bytes.shrinkage();
            } else {
                Bytes.read(frame, 0, receive.memory, position, kept);
            }
        }
        arrival.received += length;
        if (arrival.received == arrival.length) {
            arrival.inConnection.unlink();
            outbox.acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) != Envelope.BUFFERED);
            if (receive != null) {
                finish(arrival, receive);
            }
        }
        return true;
    }

    /** Looks again at offers for which the heap had no room. */
    public void retryOffers() {
        offersMayFit = true;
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
            try {
                outbox.reserveSignals(connection.rank);
                pool.giveArray(next);
            } catch (OutOfMemoryError e) {
                break; // the bytes stay with their sender
            }
            room -= Sizes.cost(next.length);
            accept(next);
        }
        return count;
    }

    /** Marks a rank lost, keeps its messages that came in full, and fails the operations that needed more of it. */
    public void onLost(Peer peer) {
        RankLostException loss = peer.loss();
        List<Operation> failed = posted.allFrom(peer.rank);
        losses.add(peer, losses.concernsAll(peer) && !failed.addAll(posted.allFrom(Group.ANY_SOURCE)));
        outbox.onLost(peer, loss);
        dropAll(peer.normal.offered, loss);
        dropAll(peer.normal.accepted, loss);
        dropAll(peer.high.offered, loss);
        dropAll(peer.high.accepted, loss);
        offersMayFit = true;
        for (int i = 0; i < failed.size(); i++) {
            posted.remove(failed.get(i));
            fail(failed.get(i), loss);
        }
    }

    /** A receive that cannot take the message finishes here, and leaves it for the next. */
    private @Nullable Operation takeReceive(Connection connection, int tag, int length) {
        int source = connection.rank;
        for (Operation receive; (receive = posted.find(source, tag, connection.high)) != null; ) {
            if (receive.fits(length)) {
                posted.remove(receive);
                return receive;
            }
            MailboxException error = misfit(receive, source, tag, length);
            posted.remove(receive);
            completions.finish(receive, source, tag, length, error);
        }
        return null;
    }

    /** Why a message does not fit, or null for a probe. */
    private static @Nullable MailboxException misfit(Operation receive, int source, int tag, int length) {
        if (receive.length == Operation.PROBE) {
            return null;
        }
        return length > receive.length && !receive.reception.truncates()
                ? new BufferTooSmallException(source, tag, length, receive.length)
                : Bytes.shrinkage();
    }

    private void putAside(Connection connection, Message frame, Arrival arrival) {
        pool.giveArray(arrival);
        frame.getBytes(Envelope.BODY, arrival.aside, 0, arrival.length);
        unexpected.add(arrival);
        connection.spent += Sizes.cost(arrival.length);
        outbox.acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.DELIVERED);
    }

    private void match(Arrival arrival, Operation receive) {
        arrival.receive = receive;
        receive.stage = Operation.Stage.FILLING;
        switch (arrival.stage) {
            case WHOLE -> {
                Connection connection = connectionOf(arrival);
                Bytes.copy(arrival.aside, receive.memory, receive.position, receive.roomFor(0, arrival.length));
                outbox.acknowledge(connection, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.MATCHED);
                outbox.returnCredit(connection, arrival.length);
                finish(arrival, receive);
            }
            case LOST -> finish(arrival, receive);
            case OFFERED -> {
                offersMayFit |= arrival.forRoom.isLinked();
                accept(arrival);
            }
            case ACCEPTED -> {
                Bytes.copy(arrival.aside, receive.memory, receive.position, receive.roomFor(0, arrival.received));
                pool.dropArray(arrival);
                room += Sizes.cost(arrival.length);
                offersMayFit = true;
                if (!arrival.inConnection.isLinked()) {
                    finish(arrival, receive);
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
            arrival.error = loss;
            if (arrival.receive != null) {
                finish(arrival, arrival.receive);
            } else {
                arrival.forRoom.unlink();
                room += arrival.stage == Arrival.Stage.ACCEPTED ? Sizes.cost(arrival.length) : 0;
                pool.dropArray(arrival);
                arrival.stage = Arrival.Stage.LOST;
            }
        }
    }

    private void finish(Arrival arrival, Operation receive) {
        completions.finish(receive, arrival.source, arrival.tag, arrival.length, arrival.error);
        pool.recycle(arrival);
    }

    private void fail(Operation receive, RankLostException loss) {
        completions.finish(receive, receive.rank, receive.tag, 0, loss);
    }

    private Connection connectionOf(Arrival arrival) {
        return peers[arrival.source].connection(arrival.high);
    }
}
