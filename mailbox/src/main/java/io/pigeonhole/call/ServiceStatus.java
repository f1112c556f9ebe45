package io.pigeonhole.call;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.internal.call.ServiceDirectory;
import io.pigeonhole.internal.directory.Inspection;
import io.pigeonhole.layout.ServiceGeometry;
import io.pigeonhole.layout.Signals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A service as it was at one look. Looking creates and writes nothing, and holds nobody up. Immutable. */
public final class ServiceStatus {
    private final Path path;
    private final ServiceGeometry geometry;
    private final boolean fromEarlierBoot;
    private final ReceiverState responderState;
    private final long responderPid;
    private final int standbys;
    private final List<CellStatus> cells;

    private ServiceStatus(Path path, Inspection<ServiceGeometry> inspection) throws IOException {
        this.path = path;
        this.geometry = inspection.data().geometry();
        this.fromEarlierBoot = inspection.isFromEarlierBoot();
        Signals signals = ServiceGeometry.signals(inspection.data().control());
        boolean alive = inspection.isAlive(ServiceGeometry.RESPONDER_ROLE, signals.receiverEpochAcquire());
        boolean asleep = (signals.flagAcquire() & Signals.SLEEPING) != 0;
        this.responderState = !alive ? ReceiverState.ABSENT : asleep ? ReceiverState.ASLEEP : ReceiverState.AWAKE;
        this.responderPid = fromEarlierBoot ? 0 : signals.receiverPid();
        this.standbys = inspection.ownerStandbys();
        List<CellStatus> used = new ArrayList<>();
        for (int cell = 0; cell < geometry.callers() && !fromEarlierBoot; cell++) {
            if (ServiceGeometry.cellState(inspection.data().control(), cell).epochAcquire() != 0) {
                used.add(new CellStatus(cell, inspection));
            }
        }
        this.cells = List.copyOf(used);
    }

    /**
     * Looks at a service.
     *
     * @param directory the service's own directory
     * @return what was there
     * @throws MailboxException if there is no service, or its files cannot be read
     */
    public static ServiceStatus of(Path directory) {
        ServiceDirectory service = new ServiceDirectory(directory);
        try (Inspection<ServiceGeometry> inspection = service.inspect()) {
            return new ServiceStatus(service.path, inspection);
        } catch (IOException e) {
            throw service.failure("look at", e);
        }
    }

    /**
     * Tells a service from anything else.
     *
     * @param directory any path
     * @return whether it holds a service's file, even a damaged one
     * @throws MailboxException if the directory cannot be read
     */
    public static boolean exists(Path directory) {
        return new ServiceDirectory(directory).exists();
    }

    /** {@return the service's directory, as an absolute path} */
    public Path path() {
        return path;
    }

    /** {@return the number of callers and the largest message, both stated} */
    public ServiceOptions options() {
        return ServiceOptions.of(geometry);
    }

    /** {@return whether the files are from before a reboot, so that the next opener will reset them} */
    public boolean isFromEarlierBoot() {
        return fromEarlierBoot;
    }

    /** {@return whether there is a live responder, and whether it sleeps} */
    public ReceiverState responderState() {
        return responderState;
    }

    /** {@return the last responder's process id in its own namespace, or 0 if there has been none} */
    public long responderPid() {
        return responderPid;
    }

    /** {@return how many are waiting for the responder's place, up to 16} */
    public int standbys() {
        return standbys;
    }

    /** {@return the cells that have ever had a caller, in order} */
    public List<CellStatus> cells() {
        return cells;
    }

    @Override
    public String toString() {
        return path + " responder=" + responderState + " cells=" + cells;
    }
}
