package io.pigeonhole.internal.call;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.OpenDirectory;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.ServiceGeometry;
import io.pigeonhole.layout.Signals;
import java.io.IOException;
import java.nio.file.Path;

/** An open service's memory and locks, shared by its callers and its responder. */
public final class ServiceFiles extends OpenDirectory {
    public final ServiceGeometry geometry;
    public final Signals signals;

    ServiceFiles(ServiceDirectory directory, DataFile<ServiceGeometry> data, LockFile locks) {
        super(directory, data, locks);
        this.geometry = data.geometry();
        this.signals = ServiceGeometry.signals(data.control());
    }

    public CellState state(int cell) {
        return ServiceGeometry.cellState(data.control(), cell);
    }

    void allocate(int cell) throws IOException {
        data.mapped().allocate(geometry.cellOffset(cell), geometry.cellBytes());
    }

    /** An allocated cell, ready for calls. */
    public Cell cell(int cell) throws IOException {
        return new Cell(
                data.mapped().load(geometry.cellOffset(cell), geometry.cellBytes()), geometry.maxMessageBytes());
    }

    /** Where the cell's caller sleeps. */
    public Path bellOf(int cell) {
        return directory.path.resolve("bell-" + cell);
    }

    /** Whether the responder of this published epoch is alive. */
    public boolean isResponderAlive(long epoch) {
        return isAlive(ServiceGeometry.RESPONDER_ROLE, epoch);
    }

    /** Callers keep their epochs, as they must still withdraw their calls. They find the files gone as they wait. */
    @Override
    protected void evictPeers() {
        signals.evictReceiver();
    }

    /** Words the limit on a "request" or a "reply", and how to raise it. */
    public String limit(String what) {
        return "a " + what + " in " + this + " may have at most " + geometry.maxMessageBytes()
                + " bytes; for more, create the service with a larger ServiceOptions.withMaxMessageBytes";
    }
}
