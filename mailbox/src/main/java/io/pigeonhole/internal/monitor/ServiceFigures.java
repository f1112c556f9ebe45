package io.pigeonhole.internal.monitor;

import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.call.CellStatus;
import io.pigeonhole.call.CellStatus.CallState;
import io.pigeonhole.call.ServiceStatus;

/** Reads a service's figures. Its backlog is the calls that have no answer, and it moves by taking one. */
final class ServiceFigures {
    private ServiceFigures() {}

    static void read(ServiceStatus status, Reading reading) {
        boolean alive = status.responderState() != ReceiverState.ABSENT;
        reading.put(Series.of(Metric.RESPONDER_UP), alive);
        reading.put(Series.of(Metric.RESPONDER_STANDBYS), status.standbys());
        boolean hasBacklog = false;
        long taken = 0;
        for (CellStatus cell : status.cells()) {
            boolean outstanding = cell.callState() != CallState.IDLE;
            hasBacklog |= outstanding;
            taken += cell.calls();
            reading.put(new Series(Metric.CELL_CALLS, cell.cell(), ""), (double) cell.calls());
            reading.put(new Series(Metric.CELL_FAILURES, cell.cell(), ""), (double) cell.failures());
            reading.put(new Series(Metric.CELL_OUTSTANDING, cell.cell(), ""), outstanding);
            reading.put(new Series(Metric.CALLER_UP, cell.cell(), ""), cell.isCallerAlive());
        }
        reading.putStall(Series.of(Metric.RESPONDER_STALLED), alive, hasBacklog, taken);
    }
}
