package io.pigeonhole.internal.call;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.liveness.OwnerLock;
import io.pigeonhole.internal.waiting.bell.BellPull;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.protocol.GlobalFlag;
import io.pigeonhole.protocol.call.CellCaller;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A caller's hold on a cell, from the moment that it joins until it closes. */
public final class CallerAttachment implements AutoCloseable {
    public final ServiceFiles files;
    public final int index;
    public final Cell cell;
    public final CellCaller steps;
    private final CellState state;
    private final long epoch;
    private final OwnerLock owner;
    private final GlobalFlag flag;
    private final long bit;
    private final BellPull bell;

    private CallerAttachment(ServiceFiles files, int index, OwnerLock owner) throws IOException {
        this.files = files;
        this.index = index;
        this.owner = owner;
        this.state = files.state(index);
        long last = state.epochAcquire();
        this.epoch = last == -1 ? 1 : last + 1; // after garbage too, 0 must mean a cell that was never used
        if (last == 0) {
            files.allocate(index);
        }
        this.cell = files.cell(index);
        this.flag = new GlobalFlag(files.signals);
        this.bit = Signals.bitOf(index);
        this.bell = new BellPull(files.directory.bell);
        files.beginEpoch(owner, LockBytes.roleOf(index), epoch);
        state.putCallerRelease(epoch, Host.pid());
        this.steps = new CellCaller(cell, state);
        files.signals.countChange();
        raise();
    }

    /** Takes the first cell that has no live caller. One that a responder still holds is the last resort. */
    public static CallerAttachment take(ServiceFiles files) {
        try {
            files.checkInPlace();
            for (boolean evenIfHeld : new boolean[] {false, true}) {
                for (int index = 0; index < files.geometry.callers(); index++) {
                    boolean wanted = evenIfHeld || files.state(index).takenAcquire() == 0;
                    CallerAttachment attachment = wanted ? tryTake(files, index) : null;
                    if (attachment != null) {
                        return attachment;
                    }
                }
            }
        } catch (IOException e) {
            throw files.directory.failure("take a cell of", e);
        }
        throw new MailboxBusyException(
                Reason.NO_FREE_CELL,
                files + " has no free cell: its limit is " + files.geometry.callers() + " callers, and all are alive",
                "close one, or create the service with a larger ServiceOptions.withCallers");
    }

    private static @Nullable CallerAttachment tryTake(ServiceFiles files, int index) throws IOException {
        OwnerLock owner = files.tryOwn(LockBytes.roleOf(index));
        if (owner == null) {
            return null;
        }
        try {
            return new CallerAttachment(files, index, owner);
        } catch (IOException | RuntimeException | Error e) {
            owner.close();
            throw e;
        }
    }

    /** Tells the responder that the trailer has changed. */
    public void raise() {
        if (flag.raise(bit)) {
            bell.ring(files.signals.receiverEpochAcquire());
        }
    }

    /** Whether the cell is still this caller's, which it is unless the process has lost its locks. */
    public boolean isCurrent() {
        return state.epochAcquire() == epoch;
    }

    @Override
    public void close() {
        try (owner) {
            bell.close();
        }
    }

    @Override
    public String toString() {
        return "the caller in cell " + index + " of " + files;
    }
}
