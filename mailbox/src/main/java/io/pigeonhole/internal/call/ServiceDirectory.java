package io.pigeonhole.internal.call;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.Directory;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.ServiceGeometry;
import java.io.IOException;
import java.nio.file.Path;

/** A directory as a service. */
public final class ServiceDirectory extends Directory<ServiceGeometry, ServiceFiles> {
    public ServiceDirectory(Path path) {
        super(Kind.SERVICE, path);
    }

    @Override
    protected ServiceGeometry readGeometry(Region header) {
        return ServiceGeometry.read(header);
    }

    /** No call outlives its caller's boot. */
    @Override
    protected boolean isSpent(DataFile<ServiceGeometry> data) {
        return true;
    }

    @Override
    protected void fillHoles(DataFile<ServiceGeometry> data) throws IOException {
        ServiceGeometry geometry = data.geometry();
        for (int cell = 0; cell < geometry.callers(); cell++) {
            if (ServiceGeometry.cellState(data.control(), cell).epochAcquire() != 0) {
                data.mapped().fillHoles(geometry.cellOffset(cell), geometry.cellBytes());
            }
        }
    }

    @Override
    protected ServiceFiles opened(DataFile<ServiceGeometry> data, LockFile lockFile) {
        return new ServiceFiles(this, data, lockFile);
    }
}
