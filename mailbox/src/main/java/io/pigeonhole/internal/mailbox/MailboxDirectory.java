package io.pigeonhole.internal.mailbox;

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
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Header;
import io.pigeonhole.layout.LockBytes;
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
 * Creates, opens and deletes a mailbox's files. Creation takes no lock: each creator writes a draft and links it into
 * place, so one that is killed or stopped halfway holds nobody up.
 */
public final class MailboxDirectory {
    private static final String DRAFT = "slots.draft-";

    public final Path path;
    public final Path slots;
    public final Path locks;
    public final Path bell;

    public MailboxDirectory(Path path) {
        this.path = path.toAbsolutePath();
        this.slots = this.path.resolve("slots");
        this.locks = this.path.resolve("locks");
        this.bell = this.path.resolve("bell");
    }

    public MailboxFiles open(StatedOptions options) {
        Backoff backoff = Backoff.forRace();
        while (true) {
            try {
                return tryOpen(options);
            } catch (NoSuchFileException | AccessDeniedException e) {
                // It raced with a delete, a reset, or another creator, who may be about to share the files.
                if ((e instanceof AccessDeniedException && options.group() == null) || !backoff.retry()) {
                    throw failure("open", e);
                }
            } catch (UserPrincipalNotFoundException e) {
                throw new IllegalArgumentException("there is no Unix group '" + options.group() + "'", e);
            } catch (IOException e) {
                throw failure("open", e);
            }
        }
    }

    public boolean delete() {
        try {
            if (!Files.exists(path)) {
                return false;
            }
            checkContents();
            if (Files.exists(slots) && !SlotsFile.mayBeOurs(slots)) {
                throw notAMailbox(slots);
            }
            List<Path> files = drafts();
            boolean existed = Files.exists(slots) || Files.exists(locks);
            if (!existed) {
                return false;
            }
            files.addAll(List.of(bell, slots, locks));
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
            return false; // someone else deleted it
        } catch (IOException e) {
            throw failure("delete", e);
        }
    }

    public MailboxException failure(String action, IOException e) {
        return Failures.cannot(action, path, e);
    }

    private MailboxFiles tryOpen(StatedOptions options) throws IOException {
        String groupName = options.group();
        GroupPrincipal group = groupName == null ? null : FileAccess.group(path, groupName);
        if (group != null) {
            FileAccess.createSharedDirectory(path, group, locks.getFileName().toString());
        }
        FileAccess.createPrivateDirectory(path);
        checkContents();
        if (Files.exists(slots)) {
            SlotsFile.read(slots); // refuse a foreign file before putting anything beside it
        }
        boolean opened = false;
        LockFile lockFile = LockFile.openOrCreate(locks);
        try {
            if (!Files.exists(slots)) {
                create(options.geometry(), group);
            }
            SlotsFile file = SlotsFile.read(slots);
            checkOptions(file.geometry(), options, group);
            if (!file.isFromThisBoot()) {
                file = resetAfterReboot(lockFile);
            }
            if (checkIsCopy(
                    file.header(),
                    "stop them all, then delete the mailbox, or copy its directory to keep the messages")) {
                file.header().putInodesRelease(FileId.inodeOf(slots), FileId.inodeOf(locks));
            }
            for (Path draft : drafts()) {
                Files.deleteIfExists(draft);
            }
            opened = true;
            return new MailboxFiles(this, file, lockFile);
        } finally {
            if (!opened) {
                lockFile.close();
            }
        }
    }

    private void create(Geometry geometry, @Nullable GroupPrincipal group) throws IOException {
        try (Draft draft = newDraft()) {
            if (group != null) {
                FileAccess.share(locks, group);
                FileAccess.share(path, group);
            }
            writeDraft(draft, geometry);
            if (group != null) {
                FileAccess.share(draft.path, group);
            }
            draft.linkAs(slots);
        } catch (FileAlreadyExistsException expected) {
            // another creator won
        }
    }

    /** After a power cut the disk holds any mixture of old and new pages, so nothing in the file can be trusted. */
    private SlotsFile resetAfterReboot(LockFile lockFile) throws IOException {
        try (Draft draft = newDraft();
                LockFile.Lock reset = lockFile.tryLock(LockBytes.RESET)) {
            if (reset == null) {
                throw new NoSuchFileException(slots.toString(), null, "another process is resetting it after a reboot");
            }
            SlotsFile file = SlotsFile.read(slots);
            if (file.isFromThisBoot()) {
                return file;
            }
            if (lockFile.isLocked(LockBytes.OWNERS, LockBytes.ROLES)) {
                throw new MailboxException(path + " is in use by a process that sees another boot id;"
                        + " run every peer on one kernel, with its own /proc/sys/kernel/random/boot_id visible");
            }
            writeDraft(draft, file.geometry());
            draft.replace(slots);
            return SlotsFile.read(slots);
        }
    }

    private Draft newDraft() {
        return new Draft(path.resolve(
                DRAFT + Long.toHexString(ThreadLocalRandom.current().nextLong())));
    }

    private void writeDraft(Draft draft, Geometry geometry) throws IOException {
        MappedFile file = draft.create(geometry.fileBytes(), geometry.controlBytes());
        Header header = new Header(file.map(0, Header.BYTES));
        header.initialize(geometry, ThreadLocalRandom.current().nextLong(), Host.bootId());
        header.putInodesRelease(FileId.inodeOf(draft.path), FileId.inodeOf(locks));
    }

    /**
     * Whether the mailbox is a copy, which has no peers yet. The original must still have its own {@code locks}, as peers
     * that lock different files would not exclude each other.
     */
    public boolean checkIsCopy(Header header, String remedy) throws IOException {
        boolean isCopy = header.slotsInodeAcquire() != FileId.inodeOf(slots);
        if (!isCopy && !(Files.isRegularFile(locks) && header.locksInode() == FileId.inodeOf(locks))) {
            throw new MailboxException(locks + " was deleted or replaced, so live peers cannot be seen; " + remedy);
        }
        return isCopy;
    }

    private void checkOptions(Geometry geometry, StatedOptions options, @Nullable GroupPrincipal group)
            throws IOException {
        boolean groupDiffers = group != null && !FileAccess.isSharedWith(slots, group);
        if (groupDiffers || !options.accepts(geometry)) {
            throw new MailboxException(
                    Reason.OPTIONS_DIFFER,
                    path + " exists with " + geometry.senders() + " senders and slots of " + geometry.slotBytes()
                            + " bytes" + (groupDiffers ? ", not shared with that group" : ""),
                    "the options say " + options + ", so leave them unstated, or delete the mailbox first",
                    options.details());
        }
    }

    /** Strangers may lie beside a mailbox, but none may bear one of its names, and no mailbox is created among them. */
    private void checkContents() throws IOException {
        boolean hasSlots = Files.exists(slots);
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                if (!belongs(entry, hasSlots)) {
                    throw notAMailbox(entry);
                }
            }
        }
    }

    private boolean belongs(Path entry, boolean hasSlots) throws IOException {
        if (entry.equals(locks)) {
            return LockFile.mayBeAt(entry);
        } else if (!entry.equals(slots) && !entry.equals(bell)) {
            return hasSlots || isDraft(entry);
        }
        BasicFileAttributes attributes = FileId.attributesOf(entry); // null if it has gone since the listing
        return attributes == null || (entry.equals(slots) ? attributes.isRegularFile() : attributes.isOther());
    }

    private MailboxException notAMailbox(Path entry) {
        return new MailboxException(path + " is not a mailbox: it holds '" + entry.getFileName()
                + "'; check the path, as a mailbox needs a directory of its own");
    }

    private List<Path> drafts() throws IOException {
        List<Path> drafts = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
            for (Path entry : entries) {
                if (isDraft(entry)) {
                    drafts.add(entry);
                }
            }
        }
        return drafts;
    }

    private static boolean isDraft(Path entry) {
        return entry.getFileName().toString().startsWith(DRAFT);
    }
}
