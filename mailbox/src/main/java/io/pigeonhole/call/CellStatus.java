package io.pigeonhole.call;

import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.ServiceGeometry;
import java.io.IOException;

/** One cell of a {@link ServiceStatus}. Immutable. */
public final class CellStatus {
    /** How far a cell's call has come. A later release may add constants, so give each {@code switch} a default. */
    public enum CallState {
        /** There is no call, or it has been answered. */
        IDLE,
        /** A request waits for a responder. */
        WAITING,
        /** A responder has taken the request, and has not answered. The caller may have given up. */
        TAKEN
    }

    private final int cell;
    private final boolean callerAlive;
    private final long callerPid;
    private final long calls;
    private final long failures;
    private final CallState callState;

    CellStatus(int cell, Inspection<ServiceGeometry> inspection) throws IOException {
        ServiceGeometry geometry = inspection.data().geometry();
        CellState state = ServiceGeometry.cellState(inspection.data().control(), cell);
        Cell memory = new Cell(
                inspection.data().mapped().map(geometry.cellOffset(cell), geometry.cellBytes()),
                geometry.maxMessageBytes());
        long trailer = memory.trailerAcquire();
        long taken = state.takenAcquire();
        this.cell = cell;
        this.callerAlive = inspection.isAlive(LockBytes.roleOf(cell), state.epochAcquire());
        this.callerPid = state.pid();
        this.calls = state.calls();
        this.failures = state.failures();
        if (taken != 0 && CallFrame.isUnanswered(trailer, taken)) {
            this.callState = CallState.TAKEN;
        } else {
            this.callState =
                    CallFrame.isRequest(trailer, geometry.maxMessageBytes()) ? CallState.WAITING : CallState.IDLE;
        }
    }

    /** {@return the cell's number, which a handler sees as the request's slot} */
    public int cell() {
        return cell;
    }

    /** {@return whether the cell has a live caller, even a stopped one} */
    public boolean isCallerAlive() {
        return callerAlive;
    }

    /** {@return the last caller's process id, in its own namespace} */
    public long callerPid() {
        return callerPid;
    }

    /** {@return how many calls responders have taken from the cell, from all of its callers} */
    public long calls() {
        return calls;
    }

    /**
     * {@return how many calls of the cell's callers have ended in a {@link CallFailedException}} That includes calls that
     * no responder took, which {@link #calls} leaves out.
     */
    public long failures() {
        return failures;
    }

    /** {@return how far the cell's call has come} */
    public CallState callState() {
        return callState;
    }

    @Override
    public String toString() {
        return "cell " + cell + " alive=" + callerAlive + " pid=" + callerPid + " calls=" + calls + " " + callState;
    }
}
