package io.pigeonhole.internal.directory;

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
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.List;
import java.util.Map;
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

    private final Contents contents;

    protected Directory(Kind kind, Path path) {
        this.kind = kind;
        this.path = path.toAbsolutePath();
        this.file = this.path.resolve(kind.fileName);
        this.locks = this.path.resolve("locks");
        this.bell = this.path.resolve("bell");
        this.contents = new Contents(this, kind);
    }

    /** Copies the sizes out of a header, however impossible they are. */
    protected abstract G readGeometry(Region header);

    protected abstract F opened(DataFile<G> data, LockFile lockFile) throws IOException;

    /** Whether a file, which may hold any garbage, has nothing that is worth keeping after a reboot. */
    protected boolean isSpent(DataFile<G> data) throws IOException {
        return false;
    }

    /** Fills a copy's holes behind the control area. A kind that allocates parts as it needs them fills only those. */
    protected void fillHoles(DataFile<G> data) throws IOException {
        data.mapped().fillHoles(0, data.geometry().fileBytes());
    }

    /**
     * Opens the directory, and first creates whatever is missing. The caller closes the result's guards.
     *
     * @param wanted null to open only what exists, whatever its sizes
     */
    public final F open(@Nullable Wanted<G> wanted) {
        if (wanted == null) {
            requireExisting();
        }
        Names.prepare(path);
        String group = wanted == null ? null : wanted.group();
        Backoff backoff = Backoff.forRace();
        while (true) {
            try {
                return tryOpen(wanted);
            } catch (NoSuchFileException | AccessDeniedException e) {
                // It raced with a delete, a reset, or another creator, who may be about to share the files.
                if ((e instanceof AccessDeniedException && group == null) || !backoff.retry()) {
                    throw failure("open", e);
                }
            } catch (UserPrincipalNotFoundException e) {
                throw new IllegalArgumentException("there is no Unix group '" + group + "'", e);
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

    /** Begins an inspection, which creates and writes nothing. */
    public final Inspection<G> inspect() throws IOException {
        requireExisting();
        read(MappedFile.forReading(file)); // refuse a foreign file before opening anything beside it
        Inspection<G> inspection = null;
        LockFile lockFile = Files.isRegularFile(locks) ? LockFile.openToProbe(locks) : null;
        try {
            DataFile<G> data = read(MappedFile.forReading(file));
            boolean fromEarlierBoot = isFromEarlierBoot(data, lockFile);
            if (!fromEarlierBoot && hasOtherLocks(data.header())) {
                throw otherLocks("look at a copy of the " + kind.noun + "'s directory instead");
            }
            if (isCopy(data.header()) && Host.platform().isInMemory(file)) { // where even reading a hole takes space
                data.mapped().requireSpace(data.geometry().controlBytes());
            }
            inspection = new Inspection<>(data, fromEarlierBoot, lockFile);
            return inspection;
        } finally {
            if (inspection == null && lockFile != null) {
                lockFile.close();
            }
        }
    }

    /** Returns false if there was nothing to delete. Strangers stay, and so does the directory then. */
    public final boolean delete() {
        try {
            List<Path> files = contents.check();
            boolean mayEmpty = false; // not under peers that lock another file, and so cannot be seen
            if (Files.exists(file)) {
                Region header = mapHeader(MappedFile.forReading(file), Files.size(file));
                mayEmpty = header.capacity() == Header.BYTES && !hasOtherLocks(new Header(header));
            } else if (!Files.exists(locks)) {
                return false;
            }
            files.addAll(List.of(file, locks));
            try (LockFile lockFile = LockFile.openOrCreate(locks)) {
                if (!lockFile.deleteIfUnused(files, mayEmpty ? file : null)) {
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
        return read(MappedFile.at(file));
    }

    private DataFile<G> read(MappedFile mapped) throws IOException {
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

    private void requireExisting() {
        if (!exists()) {
            contents.refuseOtherKinds();
            throw new MailboxException(
                    Reason.NOT_FOUND,
                    "there is no " + kind.noun + " at " + path,
                    "check the name, or create it first",
                    Map.of());
        }
    }

    private F tryOpen(@Nullable Wanted<G> wanted) throws IOException {
        String groupName = wanted == null ? null : wanted.group();
        GroupPrincipal group = groupName == null ? null : FileAccess.group(path, groupName);
        if (group != null) {
            FileAccess.createSharedDirectory(path, group, locks.getFileName().toString());
        }
        if (wanted == null) {
            requireExisting(); // again, as the last attempt may have lost to a delete
        } else {
            FileAccess.createPrivateDirectory(path);
        }
        contents.check();
        if (Files.exists(file)) {
            read(); // refuse a foreign file before putting anything beside it
        }
        F opened = null;
        LockFile lockFile = LockFile.openOrCreate(locks);
        try {
            if (wanted != null && !Files.exists(file)) {
                create(wanted.geometry(), group);
            }
            DataFile<G> data = read();
            if (wanted != null) {
                checkOptions(data.geometry(), wanted, group);
            }
            if (isCopy(data.header()) || isFromEarlierBoot(data, lockFile)) {
                data = adopt(lockFile);
            }
            if (hasOtherLocks(data.header())) {
                throw otherLocks(
                        "stop them all, then delete the " + kind.noun + ", or copy its directory to keep the messages");
            }
            for (Path entry : contents.check()) {
                if (contents.isDraft(entry)) {
                    Host.platform().delete(entry);
                }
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
        try (Draft draft = contents.newDraft()) {
            writeDraft(draft, geometry);
            contents.check(); // of two kinds that are created at once, at least one sees the other's draft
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

    private boolean isFromEarlierBoot(DataFile<G> data, @Nullable LockFile lockFile) throws IOException {
        return Reboots.mayHaveSeen(this, data.header(), lockFile);
    }

    /** Replaces a file that may have been through a reboot, or makes a copy fit for use. Other openers wait meanwhile. */
    private DataFile<G> adopt(LockFile lockFile) throws IOException {
        try (Draft draft = contents.newDraft();
                LockFile.Lock reset = lockFile.tryLock(LockBytes.RESET)) {
            if (reset == null) {
                throw new NoSuchFileException(
                        file.toString(), null, "another process is preparing it after a reboot or a copy");
            }
            DataFile<G> data = read();
            if (isFromEarlierBoot(data, lockFile)) {
                writeDraft(draft, data.geometry());
                if (!isSpent(data)) {
                    Reboots.keep(this, contents.kept(data.header().id()));
                }
                draft.replace(file);
                return read();
            }
            if (isCopy(data.header())) {
                if (!lockFile.isLocked(LockBytes.OWNERS, LockBytes.ROLES)) { // or a peer's store could be undone
                    data.mapped().fillHoles(0, data.geometry().controlBytes());
                    fillHoles(data);
                }
                data.header().putInodesRelease(FileId.inodeOf(file), FileId.inodeOf(locks));
            }
            return data;
        }
    }

    private void writeDraft(Draft draft, G geometry) throws IOException {
        Region start =
                draft.create(geometry.fileBytes(), geometry.controlBytes()).map(0, Header.BYTES);
        kind.preamble.write(start.view(0, Header.BYTES));
        geometry.write(start);
        Header header = new Header(start);
        header.putId(ThreadLocalRandom.current().nextLong());
        header.putBootId(Host.platform().bootId());
        header.putInodesRelease(FileId.inodeOf(draft.path), FileId.inodeOf(locks));
    }

    /** Maps what there is of the header. The file must be empty or have the magic, however damaged the rest. */
    private Region mapHeader(MappedFile mapped, long size) throws IOException {
        Region header = mapped.map(0, (int) Math.min(size, Header.BYTES));
        if (size > 0 && (size < Long.BYTES || !kind.preamble.hasMagic(header))) {
            throw contents.stranger(file + " is not a " + kind.noun + "'s file");
        }
        return header;
    }

    /** A copy has no peers yet. */
    private boolean isCopy(Header header) throws IOException {
        return header.fileInodeAcquire() != FileId.inodeOf(file);
    }

    /** An original must still have its own {@code locks}, as peers that lock different files would not exclude each other. */
    private boolean hasOtherLocks(Header header) throws IOException {
        return !isCopy(header) && !(Files.isRegularFile(locks) && header.locksInode() == FileId.inodeOf(locks));
    }

    private MailboxException otherLocks(String remedy) {
        return new MailboxException(locks + " was deleted or replaced, so live peers cannot be seen; " + remedy);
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

    private MailboxException unusable(String why) {
        return new MailboxException(file + " " + why + "; delete the " + kind.noun + " to start afresh");
    }
}
