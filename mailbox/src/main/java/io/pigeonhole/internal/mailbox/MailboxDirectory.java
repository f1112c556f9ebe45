package io.pigeonhole.internal.mailbox;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.Directory;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Region;
import java.nio.file.Path;

/** A directory as a mailbox. */
public final class MailboxDirectory extends Directory<Geometry, MailboxFiles> {
    public MailboxDirectory(Path path) {
        super(Kind.MAILBOX, path);
    }

    @Override
    protected Geometry readGeometry(Region header) {
        return Geometry.read(header);
    }

    @Override
    protected MailboxFiles opened(DataFile<Geometry> data, LockFile lockFile) {
        return new MailboxFiles(this, data, lockFile);
    }
}
