package io.pigeonhole.internal.call;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.Directory;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.ServiceGeometry;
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

    @Override
    protected ServiceFiles opened(DataFile<ServiceGeometry> data, LockFile lockFile) {
        return new ServiceFiles(this, data, lockFile);
    }
}
