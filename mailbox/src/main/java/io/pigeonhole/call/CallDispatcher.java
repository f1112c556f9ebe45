package io.pigeonhole.call;

import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.call.ServiceFiles;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.internal.liveness.Guarded;
import io.pigeonhole.internal.receiving.Attacher;
import io.pigeonhole.internal.receiving.ReceiverAttachment;
import io.pigeonhole.internal.receiving.Waiter;
import io.pigeonhole.protocol.call.CellResponder;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a handler on the calls that a sweep finds, and attaches cells as callers allocate them. */
final class CallDispatcher extends Attacher<CellResponder, CallHandler> implements Guarded {
    private static final int NONE = -1;

    final CloseGuard guard;
    final ServiceFiles files;
    private final ReceiverAttachment<ServiceFiles> attachment;
    private final @Nullable CellServer[] servers;
    private final Room aside;

    /** Set after an Error, which may have struck between two steps on a cell. A field, as a call could overflow. */
    boolean cutShort;

    /** The limit of the polls that the sleep loop makes. */
    int receiveLimit;

    /** The cell whose call is in the handler. */
    private int inHand = NONE;

    CallDispatcher(ReceiverAttachment<ServiceFiles> attachment) {
        super(attachment, attachment.files.signals);
        this.attachment = attachment;
        this.files = attachment.files;
        this.servers = new CellServer[files.geometry.callers()];
        this.aside = Room.aside(files.geometry.maxMessageBytes());
        this.guard = new CloseGuard(this, Waiter.WHEN_BUSY);
    }

    /** Serves each caller that has a request, once, up to the limit. */
    int pollOnce(CallHandler handler, int limit) {
        if (cutShort) {
            settle();
        }
        CellResponder cell = limit > 0 ? sweep.beginShort(changes) : null;
        if (cell == null) {
            return pollAll(handler, limit);
        }
        CellServer server = serverOf(cell); // before the look, as all that follows it delays the reply
        if (cell.take()) {
            serve(server, handler);
            return 1;
        }
        cell.watch();
        return 0;
    }

    private int pollAll(CallHandler handler, int limit) {
        attachIfDue();
        CellResponder last = sweep.begin();
        if (last == null || limit == 0 || guard.isClosed()) {
            return 0;
        }
        int served = 0;
        CellResponder cell = last;
        do {
            cell = sweep.after(cell);
            if (cell.take()) {
                sweep.serve(cell);
                serve(serverOf(cell), handler);
                served++;
            }
        } while (cell != last && served < limit && !guard.isClosed());
        return served;
    }

    private void settle() {
        attachment.checkCurrent();
        for (CellServer server : servers) {
            if (server != null) {
                server.settle();
            }
        }
        sweep.lookAtAll();
        cutShort = false;
    }

    private void serve(CellServer server, CallHandler handler) {
        inHand = server.steps.slot();
        try {
            server.serve(handler);
        } finally {
            inHand = NONE;
        }
        sweep.countHandled(1);
    }

    long keep() {
        if (!guard.isInside() || inHand == NONE) {
            throw new IllegalStateException("only a handler can keep a call, on the thread that polls " + this);
        }
        return Objects.requireNonNull(servers[inHand]).keep();
    }

    /** The cell of a kept call, or null if its caller no longer waits for it. */
    @Nullable
    CellServer keeperOf(long ticket) {
        attachment.checkCurrent();
        int index = CellServer.cellOf(ticket);
        CellServer server = index < servers.length ? servers[index] : null;
        return server != null && server.isKeeping(ticket) ? server : null;
    }

    /** Also drops, in each new cell, the call that the last responder left unanswered. */
    @Override
    protected void attachMissing() {
        try {
            for (int index = 0; index < servers.length; index++) {
                if (servers[index] == null && files.state(index).epochAcquire() != 0) {
                    CellServer server = new CellServer(attachment, index, aside);
                    sweep.add(server.steps);
                    servers[index] = server;
                }
            }
        } catch (IOException e) {
            throw files.directory.failure("map a cell of", e);
        }
    }

    @Override
    public int poll(CallHandler handler) {
        int served = pollOnce(handler, receiveLimit);
        if (served == 0) {
            guard.checkOpen();
        }
        return served;
    }

    @Override
    public void wake() {
        attachment.wake();
    }

    @Override
    public void release() {
        for (CellServer server : servers) {
            if (server != null) {
                server.close();
            }
        }
        attachment.release();
    }

    @Override
    public String toString() {
        return attachment.toString();
    }

    private CellServer serverOf(CellResponder cell) {
        return Objects.requireNonNull(servers[cell.slot()]);
    }
}
