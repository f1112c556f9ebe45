package io.pigeonhole.call;

import io.pigeonhole.Claim;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.ClaimView;
import io.pigeonhole.layout.CallFrame;
import org.jspecify.annotations.Nullable;

/** Answers kept calls, between polls or inside a handler. It has room of its own, as that handler may be writing too. */
final class KeptCalls implements ClaimOwner {
    private final CallDispatcher dispatcher;
    private final CloseGuard guard;
    private final int maxMessageBytes;
    private final Room aside;
    private final ClaimView reply;
    private long claimedTicket;

    KeptCalls(CallDispatcher dispatcher) {
        this.dispatcher = dispatcher;
        this.guard = dispatcher.guard;
        this.maxMessageBytes = dispatcher.files.geometry.maxMessageBytes();
        this.aside = Room.aside(maxMessageBytes);
        this.reply = new ClaimView(this, aside.memory);
    }

    @Nullable
    Claim claim(long ticket) {
        boolean entered = enter();
        try {
            if (reply.isOpen()) {
                throw new IllegalStateException(dispatcher + " has an open claim; commit or close it first");
            }
            claimedTicket = ticket;
            return dispatcher.keeperOf(ticket) == null ? null : reply.open(0, 0, maxMessageBytes);
        } finally {
            try {
                exit(entered);
            } catch (StackOverflowError e) {
                guard.busy = !entered;
            }
        }
    }

    boolean fail(long ticket, String text) {
        boolean entered = enter();
        try {
            CellServer server = dispatcher.keeperOf(ticket);
            if (server != null) {
                server.fail(text);
            }
            return server != null;
        } catch (Error e) {
            dispatcher.cutShort = true;
            throw e;
        } finally {
            try {
                exit(entered);
            } catch (StackOverflowError e) {
                guard.busy = !entered;
            }
        }
    }

    @Override
    public long commit(int tag, int length, int claimedLength) {
        boolean entered = enter();
        try {
            CellServer server = dispatcher.keeperOf(claimedTicket);
            return server == null ? 0 : server.answer(CallFrame.REPLY, aside.buffer, length);
        } catch (Error e) {
            dispatcher.cutShort = true;
            throw e;
        } finally {
            try {
                exit(entered);
            } catch (StackOverflowError e) {
                guard.busy = !entered;
            }
        }
    }

    /** The call stays kept. */
    @Override
    public void abort(int claimedLength) {}

    @Override
    public String limit() {
        return dispatcher.files.limit("reply");
    }

    /** Returns false inside a handler, whose poll has entered already. */
    private boolean enter() {
        if (guard.isInside()) {
            return false;
        }
        guard.enter();
        return true;
    }

    private void exit(boolean entered) {
        if (entered) {
            guard.exit();
        }
    }
}
