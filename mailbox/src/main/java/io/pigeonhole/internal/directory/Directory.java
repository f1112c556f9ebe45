package io.pigeonhole.internal.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxException.Reason;
import io.pigeonhole.internal.files.Draft;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.FileId;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.waiting.Backoff;
import io.pigeonhole.layout.FileGeometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.LockBytes;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Creates, opens and deletes a directory that holds {@code locks}, one mapped file and perhaps bells. Creation takes no
 * lock: each creator writes a draft and links it into place, so one that is killed or stopped halfway holds nobody up.
 *
 * @param <G> the sizes that the file's header records
 * @param <F> what an opener gets
 */
public abstract class Directory<G extends FileGeometry, F extends OpenDirectory> {
    public final Kind kind;
    public final Path path;
    public final Path file;
    public final Path locks;

    /** A kind that needs more bells than this one names them {@code bell-<anything>}. */
    public final Path bell;

    private final String draftPrefix;

    protected Directory(Kind kind, Path path) {
        this.kind = kind;
        this.path = path.toAbsolutePath();
        this.file = this.path.resolve(kind.fileName);
        this.locks = this.path.resolve("locks");
        this.bell = this.path.resolve("bell");
        this.draftPrefix = kind.fileName + ".draft-";
    }

    /** Copies the sizes out of a header, however impossible they are. */
    protected abstract G readGeometry(Region header);

    protected abstract F opened(DataFile<G> data, LockFile lockFile) throws IOException;

    /** Opens the directory, and first creates whatever is missing. The caller closes the result's locks. */
    public final F open(Wanted<G> wanted) {
        Backoff backoff = Backoff.forRace();
        while (true) {
            try {
                return tryOpen(wanted);
            } catch (NoSuchFileException | AccessDeniedException e) {
                // It raced with a delete, a reset, or another creator, who may be about to share the files.
                if ((e instanceof AccessDeniedException && wanted.group() == null) || !backoff.retry()) {
                    throw failure("open", e);
                }
            } catch (UserPrincipalNotFoundException e) {
                throw new IllegalArgumentException("there is no Unix group '" + wanted.group() + "'", e);
            } catch (IOException e) {
                throw failure("open", e);
            }
        }
    }

    /** Whether the directory holds this kind's file, even a damaged one. */
    public final boolean exists() {
        try {
            BasicFileAttributes found = Files.isRegularFile(path) ? null : FileId.attributesOf(file);
            return found != null && found.isRegularFile();
        } catch (IOException e) {
            throw failure("look at", e);
        }
    }

    /** Begins a look, which creates and writes nothing. */
    public final Look<G> look() throws IOException {
        if (!exists()) {
            refuseOtherKinds();
            throw new MailboxException("there is no " + kind.noun + " at " + path);
        }
        DataFile<G> data = read();
        if (isFromEarlierBoot(data)) {
            return new Look<>(data, true, null);
        }
        checkIsCopy(data.header(), "look at a copy of the " + kind.noun + "'s directory instead");
        return new Look<>(data, false, Files.isRegularFile(locks) ? LockFile.open(locks) : null);
    }

    /** Returns false if there was nothing to delete. Strangers stay, and so does the directory then. */
    public final boolean delete() {
        try {
            List<Path> files = leftovers(true);
            if (Files.exists(file)) {
                mapHeader(MappedFile.at(file), Files.size(file));
            } else if (!Files.exists(locks)) {
                return false;
            }
            files.addAll(List.of(bell, file, locks));
            try (LockFile lockFile = LockFile.openOrCreate(locks)) {
                if (!lockFile.deleteIfUnused(files)) {
                    throw new MailboxBusyException(path + " is in use; close it in every process, then delete it");
                }
            }
            if (!Files.isSymbolicLink(path)) {
                boolean unused = path.toFile().delete(); // it stays if it holds more, or is not ours to remove
            }
            return true;
        } catch (NoSuchFileException e) {
            return false;
        } catch (IOException e) {
            throw failure("delete", e);
        }
    }

    /** Maps the file and checks its header. */
    public final DataFile<G> read() throws IOException {
        MappedFile mapped = MappedFile.at(file);
        long size = Files.size(file);
        Region header = mapHeader(mapped, size);
        if (size < Header.BYTES) {
            throw unusable("is truncated: it has only " + size + " bytes");
        }
        mapped.requireReadable(kind.preamble, header);
        G geometry = readGeometry(header);
        if (!geometry.isValid()) {
            throw unusable("has a damaged header: " + geometry);
        }
        if (size < geometry.fileBytes()) {
            throw unusable("is truncated: it has " + size + " of " + geometry.fileBytes() + " bytes");
        }
        return new DataFile<>(mapped, new Header(header), geometry, mapped.map(0, geometry.controlBytes()));
    }

    public final MailboxException failure(String action, IOException e) {
        return Failures.cannot(action, path, e);
    }

    private F tryOpen(Wanted<G> wanted) throws IOException {
        String groupName = wanted.group();
        GroupPrincipal group = groupName == null ? null : FileAccess.group(path, groupName);
        if (group != null) {
            FileAccess.createSharedDirectory(path, group, locks.getFileName().toString());
        }
        FileAccess.createPrivateDirectory(path);
        leftovers(false);
        if (Files.exists(file)) {
            read(); // refuse a foreign file before putting anything beside it
        }
        F opened = null;
        LockFile lockFile = LockFile.openOrCreate(locks);
        try {
            if (!Files.exists(file)) {
                create(wanted.geometry(), group);
            }
            DataFile<G> data = read();
            checkOptions(data.geometry(), wanted, group);
            if (isFromEarlierBoot(data)) {
                data = resetAfterReboot(lockFile);
            }
            String remedy =
                    "stop them all, then delete the " + kind.noun + ", or copy its directory to keep the messages";
            if (checkIsCopy(data.header(), remedy)) {
                data.header().putInodesRelease(FileId.inodeOf(file), FileId.inodeOf(locks));
            }
            for (Path draft : leftovers(false)) {
                Files.deleteIfExists(draft);
            }
            opened = opened(data, lockFile);
            return opened;
        } finally {
            if (opened == null) {
                lockFile.close();
            }
        }
    }

    private void create(G geometry, @Nullable GroupPrincipal group) throws IOException {
        try (Draft draft = newDraft()) {
            writeDraft(draft, geometry);
            leftovers(false); // of two kinds that are created at once, at least one sees the other's draft
            if (group != null) {
                for (Path shared : List.of(locks, path, draft.path)) {
                    FileAccess.share(shared, group);
                }
            }
            draft.linkAs(file);
        } catch (FileAlreadyExistsException expected) {
            // another creator won
        }
    }

    private boolean isFromEarlierBoot(DataFile<G> data) throws IOException {
        return !data.header().bootId().equals(Host.bootId());
    }

    /** After a power cut the disk holds any mixture of old and new pages, so nothing in the file can be trusted. */
    private DataFile<G> resetAfterReboot(LockFile lockFile) throws IOException {
        try (Draft draft = newDraft();
                LockFile.Lock reset = lockFile.tryLock(LockBytes.RESET)) {
            if (reset == null) {
                throw new NoSuchFileException(file.toString(), null, "another process is resetting it after a reboot");
            }
            DataFile<G> data = read();
            if (!isFromEarlierBoot(data)) {
                return data;
            }
            if (lockFile.isLocked(LockBytes.OWNERS, LockBytes.ROLES)) {
                throw new MailboxException(path + " is in use by a process that sees another boot id;"
                        + " run every peer on one kernel, with its own /proc/sys/kernel/random/boot_id visible");
            }
            writeDraft(draft, data.geometry());
            draft.replace(file);
            return read();
        }
    }

    private Draft newDraft() {
        return new Draft(path.resolve(
                draftPrefix + Long.toHexString(ThreadLocalRandom.current().nextLong())));
    }

    private void writeDraft(Draft draft, G geometry) throws IOException {
        Region start =
                draft.create(geometry.fileBytes(), geometry.controlBytes()).map(0, Header.BYTES);
        kind.preamble.write(start.view(0, Header.BYTES));
        geometry.write(start);
        Header header = new Header(start);
        header.putId(ThreadLocalRandom.current().nextLong());
        header.putBootId(Host.bootId());
        header.putInodesRelease(FileId.inodeOf(draft.path), FileId.inodeOf(locks));
    }

    /** Maps what there is of the header. The file must be empty or have the magic, however damaged the rest. */
    private Region mapHeader(MappedFile mapped, long size) throws IOException {
        Region header = mapped.map(0, (int) Math.min(size, Header.BYTES));
        if (size > 0 && (size < Long.BYTES || !kind.preamble.hasMagic(header))) {
            throw stranger(file + " is not a " + kind.noun + "'s file");
        }
        return header;
    }

    /**
     * Whether the file is a copy, which has no peers yet. The original must still have its own {@code locks}, as peers
     * that lock different files would not exclude each other.
     */
    private boolean checkIsCopy(Header header, String remedy) throws IOException {
        boolean isCopy = header.fileInodeAcquire() != FileId.inodeOf(file);
        if (!isCopy && !(Files.isRegularFile(locks) && header.locksInode() == FileId.inodeOf(locks))) {
            throw new MailboxException(locks + " was deleted or replaced, so live peers cannot be seen; " + remedy);
        }
        return isCopy;
    }

    private void checkOptions(G geometry, Wanted<G> wanted, @Nullable GroupPrincipal group) throws IOException {
        boolean groupDiffers = group != null && !FileAccess.isSharedWith(file, group);
        if (groupDiffers || !wanted.accepts(geometry)) {
            throw new MailboxException(
                    Reason.OPTIONS_DIFFER,
                    path + " exists with " + geometry + (groupDiffers ? ", not shared with that group" : ""),
                    "the options say " + wanted + ", so leave them unstated, or delete the " + kind.noun + " first",
                    wanted.details());
        }
    }

    /**
     * Checks the directory's entries, and lists the drafts and perhaps the bells. Strangers may lie beside the file, but
     * none may bear one of our names, and no file is created among them.
     */
    private List<Path> leftovers(boolean withBells) throws IOException {
        boolean hasFile = Files.exists(file);
        List<Path> leftovers = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                BasicFileAttributes found = FileId.attributesOf(entry, NOFOLLOW_LINKS); // null if it has just gone
                boolean isBell = found != null && found.isOther() && (entry.equals(bell) || name.startsWith("bell-"));
                if (name.startsWith(draftPrefix) || (isBell && withBells)) {
                    leftovers.add(entry);
                } else if (found != null && !isBell && !mayStay(entry, found, hasFile)) {
                    refuseOtherKinds();
                    throw stranger(path + " is not a " + kind.noun + ": it holds '" + name + "'");
                }
            }
        }
        return leftovers;
    }

    private boolean mayStay(Path entry, BasicFileAttributes found, boolean hasFile) throws IOException {
        if (entry.equals(locks)) {
            return LockFile.mayBeAt(entry);
        }
        return entry.equals(file) ? found.isRegularFile() : hasFile && !entry.equals(bell);
    }

    private void refuseOtherKinds() {
        for (Kind other : Kind.values()) {
            if (other != kind && Files.isRegularFile(path.resolve(other.fileName)) && Files.exists(locks)) {
                throw new MailboxException(path + " is a " + other.noun + ", not a " + kind.noun
                        + "; use it as one, or choose another name");
            }
        }
    }

    private MailboxException stranger(String problem) {
        return new MailboxException(problem + "; check the path, as a " + kind.noun + " needs a directory of its own");
    }

    private MailboxException unusable(String why) {
        return new MailboxException(file + " " + why + "; delete the " + kind.noun + " to start afresh");
    }
}
