package io.pigeonhole.call;

import io.pigeonhole.Claim;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.ClaimView;
import io.pigeonhole.layout.PayloadCopy;

/** A request that is written in place. It holds the caller's guard for as long as it is open. */
final class RequestClaim implements ClaimOwner {
    private final CloseGuard guard;
    private final Exchange exchange;
    private final ClaimView inCell;
    private ClaimView aside;
    private Room room;

    RequestClaim(Exchange exchange) {
        this.guard = exchange.guard;
        this.exchange = exchange;
        this.room = exchange.inCell;
        this.inCell = new ClaimView(this, room.memory);
        this.aside = inCell; // until it is first needed
    }

    Claim open(int tag, int maxLength) {
        room = exchange.begin(tag, maxLength);
        try {
            return view().open(tag, exchange.offsetIn(room, maxLength), maxLength);
        } catch (Error e) {
            guard.abandoned = guard.busy;
            throw e;
        }
    }

    @Override
    public long commit(int tag, int length, int claimedLength) {
        guard.adopt();
        if (!exchange.isCurrent()) {
            guard.exit();
            throw exchange.files.lostLock(exchange);
        }
        int from = exchange.offsetIn(room, claimedLength);
        int to = exchange.offsetIn(room, length);
        if (to != from) { // a frame ends where its cell does
            PayloadCopy.copy(room.memory, to, room.buffer, from, length);
        }
        return exchange.send(room, tag, length);
    }

    @Override
    public void abort(int claimedLength) {
        guard.adopt();
        guard.exit();
    }

    @Override
    public CloseGuard heldGuard() {
        return guard;
    }

    private ClaimView view() {
        if (room == exchange.inCell) {
            return inCell;
        }
        if (aside == inCell) {
            aside = new ClaimView(this, room.memory);
        }
        return aside;
    }
}
