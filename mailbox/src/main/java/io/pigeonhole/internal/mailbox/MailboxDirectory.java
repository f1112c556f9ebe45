package io.pigeonhole.internal.mailbox;

import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.directory.Directory;
import io.pigeonhole.internal.directory.Kind;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.protocol.SlotRecovery;
import java.io.IOException;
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
    protected boolean isSpent(DataFile<Geometry> data) throws IOException {
        Geometry geometry = data.geometry();
        for (int slot = 0; slot < geometry.senders(); slot++) {
            SlotState state = Geometry.slotState(data.control(), slot);
            if (state.epoch() != 0
                    && !SlotRecovery.isDrained(
                            new Ring(data.mapped().map(geometry.slotOffset(slot), geometry.slotBytes())), state)) {
                return false;
            }
        }
        return true;
    }

    @Override
    protected void fillHoles(DataFile<Geometry> data) throws IOException {
        Geometry geometry = data.geometry();
        for (int slot = 0; slot < geometry.senders(); slot++) {
            if (Geometry.slotState(data.control(), slot).epoch() != 0) {
                data.mapped().fillHoles(geometry.slotOffset(slot), geometry.slotBytes());
            }
        }
    }

    @Override
    protected MailboxFiles opened(DataFile<Geometry> data, LockFile lockFile) {
        return new MailboxFiles(this, data, lockFile);
    }
}
