package io.pigeonhole.internal.mailbox;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A {@code slots} file whose header has passed every check. The geometry is a private copy, which nobody can change. */
public record SlotsFile(MappedFile file, Header header, Geometry geometry, Region control) {
    public static SlotsFile read(Path path) throws IOException {
        MappedFile file = MappedFile.at(path);
        long size = Files.size(path);
        if (!mayBeOurs(path)) {
            throw new MailboxException(
                    path + " is not a mailbox's file; check the path, as a mailbox needs a directory of its own");
        }
        if (size < Header.BYTES) {
            throw unusable(path, "is truncated: it has only " + size + " bytes");
        }
        Header header = new Header(file.map(0, Header.BYTES));
        file.requireReadable(header.preamble);
        Geometry geometry = header.geometry();
        if (!geometry.isValid()) {
            throw unusable(
                    path,
                    "has a damaged header: " + geometry.senders() + " slots of " + geometry.slotBytes() + " bytes");
        }
        if (size < geometry.fileBytes()) {
            throw unusable(path, "is truncated: it has " + size + " of " + geometry.fileBytes() + " bytes");
        }
        return new SlotsFile(file, header, geometry, file.map(0, geometry.controlBytes()));
    }

    public boolean isFromThisBoot() throws IOException {
        return header.bootId().equals(Host.bootId());
    }

    /** Whether the file is empty or starts as a mailbox's does, however damaged the rest. */
    public static boolean mayBeOurs(Path path) throws IOException {
        long size = Files.size(path);
        return size == 0
                || (size >= Long.BYTES
                        && new Header(MappedFile.at(path).map(0, (int) Math.min(size, Header.BYTES)))
                                .preamble.hasMagic());
    }

    private static MailboxException unusable(Path path, String why) {
        return new MailboxException(path + " " + why + "; delete the mailbox to start afresh");
    }
}
