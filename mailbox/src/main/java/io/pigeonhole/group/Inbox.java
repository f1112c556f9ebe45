package io.pigeonhole.group;

import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Brings messages and receives together. Each {@code on} method returns false for a frame that cannot be right. */
final class Inbox {
    private final Peer[] peers;
    private final Outbox outbox;
    private final Completions completions;
    private final PostedReceives posted = new PostedReceives();
    private final UnexpectedMessages unexpected = new UnexpectedMessages();
    private final ArrivalPool pool = new ArrivalPool();

    /** Whether the offers or the room have changed since the lanes were last looked at. */
    private boolean offersMayFit;

    private final long fullRoom;
    private long room;

    /** Deaths that no receive from any source has reported yet. */
    private final Queue<Peer> unreported = new ArrayDeque<>();

    private int othersLeft;
    private @Nullable Peer lastLost;

    Inbox(Peer[] peers, Outbox outbox, Completions completions, long room) {
        this.peers = peers;
        this.outbox = outbox;
        this.completions = completions;
        this.fullRoom = room;
        this.room = room;
        this.othersLeft = peers.length - 1;
    }

    boolean hasUnexpected() {
        return !unexpected.isEmpty();
    }

    /** Whether a receive from any source that finds no message fails. */
    boolean hasLossToReport() {
        return lastLost != null && (othersLeft == 0 || !unreported.isEmpty());
    }

    void start(Operation receive) {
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

    void withdraw(Operation receive) {
        posted.remove(receive);
        completions.withdrawn(receive);
    }

    boolean onWhole(Lane lane, Message frame) {
        int length = frame.length() - Envelope.BODY;
        if (length < 0) {
            return false;
        }
        int tag = frame.getInt(Envelope.TAG);
        int ticket = frame.getInt(Envelope.TICKET);
        lane.spent += Sizes.cost(length);
        if (!Envelope.isValid(tag, ticket) || lane.spent > lane.fullCredit) {
            return false;
        }
        Operation receive = takeReceive(lane.rank, tag, length);
        if (receive == null) {
            putAside(lane, frame, pool.take(lane, Arrival.Stage.WHOLE, tag, ticket, length));
            return true;
        }
        Bytes.read(frame, Envelope.BODY, receive.memory, receive.offset, length);
        acknowledge(lane, ticket, Envelope.completion(ticket) != Envelope.BUFFERED);
        returnCredit(lane, length);
        completions.finish(receive, lane.rank, tag, length, null);
        return true;
    }

    boolean onOffer(Lane lane, Message frame) {
        if (frame.length() != Envelope.OFFER_BYTES) {
            return false;
        }
        int tag = frame.getInt(Envelope.TAG);
        int ticket = frame.getInt(Envelope.TICKET);
        int length = frame.getInt(Envelope.LENGTH);
        if (!Envelope.isValid(tag, ticket) || length < 0 || length > Group.MAX_MESSAGE_BYTES) {
            return false;
        }
        Arrival arrival = pool.take(lane, Arrival.Stage.OFFERED, tag, ticket, length);
        Operation receive = takeReceive(lane.rank, tag, length);
        if (receive != null) {
            match(arrival, receive);
            return true;
        }
        unexpected.add(arrival);
        lane.offered.add(arrival.inLane);
        if (Envelope.completion(ticket) != Envelope.MATCHED && Sizes.cost(length) <= fullRoom) {
            lane.wantingRoom.add(arrival.forRoom);
            offersMayFit = true;
        }
        return true;
    }

    boolean onPart(Lane lane, Message frame) {
        Arrival arrival = lane.accepted.peek();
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
            arrival.inLane.unlink();
            acknowledge(lane, arrival.ticket, Envelope.completion(arrival.ticket) != Envelope.BUFFERED);
            if (receive != null) {
                finish(arrival, receive);
            }
        }
        return true;
    }

    /** Accepts unexpected offers while they fit, high priority first, and returns how many. */
    int takeOffersAside() {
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

    private int takeOffersAside(Lane lane) {
        int count = 0;
        for (Arrival next; (next = lane.wantingRoom.peek()) != null && Sizes.cost(next.length) <= room; count++) {
            pool.giveArray(next);
            room -= Sizes.cost(next.length);
            accept(next);
        }
        return count;
    }

    /** Keeps the messages that came in full, and fails the receives that needed more from the rank. */
    void onLost(Peer peer, RankLostException loss) {
        for (Lane lane : List.of(peer.normal, peer.high)) {
            dropAll(lane.offered, loss);
            dropAll(lane.accepted, loss);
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
        if (length <= receive.length) {
            if (!Bytes.hasShrunk(receive.memory, receive.offset + length)) {
                return true;
            }
            completions.finish(receive, source, tag, length, Bytes.shrinkage());
            return false;
        }
        MailboxException error = receive.length == Operation.PROBE
                ? null
                : new BufferTooSmallException(source, tag, length, receive.length);
        completions.finish(receive, source, tag, length, error);
        return false;
    }

    private void putAside(Lane lane, Message frame, Arrival arrival) {
        pool.giveArray(arrival);
        frame.getBytes(Envelope.BODY, arrival.aside, 0, arrival.length);
        unexpected.add(arrival);
        acknowledge(lane, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.DELIVERED);
    }

    private void match(Arrival arrival, Operation receive) {
        arrival.receive = receive;
        receive.stage = Operation.Stage.FILLING;
        switch (arrival.stage) {
            case WHOLE -> {
                Lane lane = laneOf(arrival);
                Bytes.copy(arrival.aside, receive.memory, receive.offset, arrival.length);
                acknowledge(lane, arrival.ticket, Envelope.completion(arrival.ticket) == Envelope.MATCHED);
                returnCredit(lane, arrival.length);
                finish(arrival, receive);
            }
            case LOST -> {
                completions.finish(receive, arrival.source, arrival.tag, arrival.length, peers[arrival.source].loss());
                pool.recycle(arrival);
            }
            case OFFERED -> {
                offersMayFit |= arrival.forRoom.isLinked();
                accept(arrival);
            }
            case ACCEPTED -> {
                Bytes.copy(arrival.aside, receive.memory, receive.offset, arrival.received);
                pool.dropArray(arrival);
                room += Sizes.cost(arrival.length);
                offersMayFit = true;
                if (!arrival.inLane.isLinked()) {
                    finish(arrival, receive);
                }
            }
        }
    }

    private void accept(Arrival arrival) {
        arrival.stage = Arrival.Stage.ACCEPTED;
        arrival.forRoom.unlink();
        arrival.inLane.unlink();
        laneOf(arrival).accepted.add(arrival.inLane);
        outbox.signal(arrival.source, Envelope.ACCEPT, Envelope.token(arrival.ticket), 0);
    }

    private void dropAll(Chain<Arrival> incomplete, RankLostException loss) {
        for (Arrival arrival; (arrival = incomplete.poll()) != null; ) {
            if (arrival.receive != null) {
                completions.finish(arrival.receive, arrival.source, arrival.tag, arrival.length, loss);
                pool.recycle(arrival);
            } else {
                arrival.forRoom.unlink();
                room += arrival.stage == Arrival.Stage.ACCEPTED ? Sizes.cost(arrival.length) : 0;
                pool.dropArray(arrival);
                arrival.stage = Arrival.Stage.LOST;
            }
        }
    }

    private void acknowledge(Lane lane, int ticket, boolean wanted) {
        if (wanted) {
            outbox.signal(lane.rank, Envelope.ACK, Envelope.token(ticket), 0);
        }
    }

    /** Credit goes back a quarter at a time, so that it costs a signal only now and then. */
    private void returnCredit(Lane lane, int length) {
        lane.returnable += Sizes.cost(length);
        if (lane.returnable >= lane.fullCredit / 4) {
            outbox.signal(lane.rank, Envelope.CREDIT, lane.high ? 1 : 0, lane.returnable);
            lane.spent -= lane.returnable;
            lane.returnable = 0;
        }
    }

    private void finish(Arrival arrival, Operation receive) {
        completions.finish(
                receive, arrival.source, arrival.tag, arrival.length, arrival.spoiled ? Bytes.shrinkage() : null);
        pool.recycle(arrival);
    }

    private void fail(Operation receive, RankLostException loss) {
        completions.finish(receive, receive.rank, receive.tag, 0, loss);
    }

    private Lane laneOf(Arrival arrival) {
        return peers[arrival.source].lane(arrival.high);
    }
}
