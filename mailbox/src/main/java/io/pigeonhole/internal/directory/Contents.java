package io.pigeonhole.internal.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Draft;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.platform.Trash;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Tells a directory's own entries from strangers. Those may lie beside the file, but no file is created among them. */
final class Contents {
    private final Directory<?, ?> directory;
    private final String draftPrefix;
    private final String keptPrefix;

    Contents(Directory<?, ?> directory, Kind kind) {
        this.directory = directory;
        this.draftPrefix = kind.fileName + ".draft-";
        this.keptPrefix = kind.fileName + ".kept-";
    }

    Draft newDraft() {
        return new Draft(directory.path.resolve(
                draftPrefix + Long.toHexString(ThreadLocalRandom.current().nextLong())));
    }

    boolean isDraft(Path entry) {
        return entry.getFileName().toString().startsWith(draftPrefix);
    }

    /** Where the file with this id is kept once it has been replaced. */
    Path kept(long id) {
        return directory.path.resolve(keptPrefix + Long.toHexString(id));
    }

    /** Refuses a stranger that is in the way, and returns the drafts, bells, kept files and half-deleted ones. */
    List<Path> check() throws IOException {
        boolean hasFile = Files.exists(directory.file);
        List<Path> own = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory.path)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                BasicFileAttributes found = FileId.attributesOf(entry, NOFOLLOW_LINKS); // null if it has just gone
                boolean isBell =
                        found != null && found.isOther() && (entry.equals(directory.bell) || name.startsWith("bell-"));
                if (isBell || isDraft(entry) || name.startsWith(keptPrefix) || name.startsWith(Trash.PREFIX)) {
                    own.add(entry);
                } else if (found != null && !mayStay(entry, found, hasFile)) {
                    refuseOtherKinds();
                    throw stranger(directory.path + " is not a " + directory.kind.noun + ": it holds '" + name + "'");
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return own;
    }

    void refuseOtherKinds() {
        Path path = directory.path;
        for (Kind other : Kind.values()) {
            if (other != directory.kind
                    && Files.isRegularFile(path.resolve(other.fileName))
                    && Files.exists(directory.locks)) {
                throw new MailboxException(path + " is a " + other.noun + ", not a " + directory.kind.noun
                        + "; use it as one, or choose another name");
            }
        }
    }

    MailboxException stranger(String problem) {
        return new MailboxException(
                problem + "; check the path, as a " + directory.kind.noun + " needs a directory of its own");
    }

    private boolean mayStay(Path entry, BasicFileAttributes found, boolean hasFile) throws IOException {
        if (entry.equals(directory.locks)) {
            return LockFile.mayBeAt(entry);
        }
        return entry.equals(directory.file) ? found.isRegularFile() : hasFile && !entry.equals(directory.bell);
    }
}
