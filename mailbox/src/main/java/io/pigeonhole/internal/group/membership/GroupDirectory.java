package io.pigeonhole.internal.group.membership;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.directory.Names;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.internal.group.transport.Sizes;
import io.pigeonhole.internal.liveness.LockFile;
import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directory where ranks meet, as one member holds it. Locks in {@code ranks} say who is alive: byte <i>r</i> is held
 * by rank <i>r</i>, and byte {@code JOINING + nonce} by a member for as long as it is looking for the others.
 */
public final class GroupDirectory implements AutoCloseable {
    private static final String LOCKS = "ranks";
    private static final long JOINING = 1L << 60;

    public final Path path;
    public final Member self;
    private final LockFile locks;
    private final LockFile.Lock rankLock;
    private LockFile.@Nullable Lock joining;

    private GroupDirectory(Path path, Member self, LockFile locks, LockFile.Lock rankLock) {
        this.path = path;
        this.self = self;
        this.locks = locks;
        this.rankLock = rankLock;
    }

    /** Takes the rank. It tries for a moment, as a last run may be removing the directory or probing the locks. */
    public static GroupDirectory enter(Path path, Member self) throws IOException {
        Names.prepare(path);
        Backoff backoff = Backoff.forRace();
        while (true) {
            try {
                FileAccess.createPrivateDirectory(path);
                Path lockFile = path.resolve(LOCKS);
                if (!LockFile.mayBeAt(lockFile)) {
                    throw new MailboxException(lockFile
                            + " is not empty, so it is not a group's; move it, or give the group its own directory");
                }
                LockFile locks = LockFile.openOrCreate(lockFile);
                LockFile.Lock rankLock = null;
                try {
                    rankLock = locks.tryLock(self.rank());
                    if (rankLock != null) {
                        return new GroupDirectory(path, self, locks, rankLock);
                    }
                } catch (IOException | RuntimeException | Error e) {
                    try (locks;
                            LockFile.Lock unused = rankLock) {
                        throw e;
                    }
                }
                locks.close();
                if (!backoff.retry()) {
                    throw new MailboxBusyException("a live process is already rank " + self.rank() + " in " + path
                            + "; give each process its own rank, and each group its own directory");
                }
            } catch (NoSuchFileException e) {
                if (!backoff.retry()) {
                    throw e;
                }
            }
        }
    }

    public Path file(Member member, String suffix) {
        return path.resolve(member.fileName(suffix));
    }

    /**
     * Removes what earlier holders of this rank left, and lets the others know that this member wants them. A holder's
     * files stay while its group is still running, since those ranks would take their absence for damage.
     */
    void beginJoining() throws IOException {
        for (Member earlier : members()) {
            if (earlier.rank() == self.rank() && deleteMailboxes(earlier::equals)) {
                for (Path file : filesOf(earlier::equals)) {
                    Host.platform().delete(file);
                }
            }
        }
        joining = locks.tryLock(JOINING + self.nonce());
    }

    void endJoining() {
        if (joining != null) {
            joining.close();
        }
    }

    boolean isJoining(Member member) throws IOException {
        return locks.isLocked(JOINING + member.nonce(), 1);
    }

    /** The members that have files here, dead or alive. */
    List<Member> members() throws IOException {
        return list(path).stream()
                .map(Member::owning)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** Gives up the rank. The last to do so removes every member's files, and the directory if that empties it. */
    @Override
    public void close() throws IOException {
        try (locks) {
            try (rankLock) {
                endJoining();
            }
            if (tryRemoveAll(locks)) {
                return;
            }
        }
        // Ranks that close together each see the other using the file, so each lets go of it before it tries again.
        for (Backoff backoff = Backoff.forRace(); backoff.retry(); ) {
            try (LockFile again = LockFile.open(path.resolve(LOCKS))) {
                if (tryRemoveAll(again)) {
                    return;
                }
            } catch (NoSuchFileException removedByAnother) {
                return;
            }
        }
    }

    /** Returns true once the files are gone, or are a live rank's to remove. */
    private boolean tryRemoveAll(LockFile lockFile) throws IOException {
        if (lockFile.isLocked(0, Sizes.MAX_RANKS)) {
            return true;
        }
        try {
            if (!lockFile.deleteIfUnused(() -> everything(lockFile))) {
                return false;
            }
        } catch (DirectoryNotEmptyException expected) {
            // what is left is not this run's
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        if (!Files.isSymbolicLink(path)) {
            path.toFile().delete(); // fails if it holds other files, is a mount point, or is not this user's
        }
        return true;
    }

    /** Listed only once others are kept out, so that it cannot include the files of a run that is starting. */
    private Iterator<Path> everything(LockFile lockFile) {
        try {
            List<Path> files = new ArrayList<>();
            if (lockFile.isAt(path.resolve(LOCKS))) {
                deleteMailboxes(member -> true);
                files.addAll(filesOf(member -> true));
                files.add(path.resolve(LOCKS));
            }
            return files.iterator();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns false if one is in use. Unlike unlinking their files, this returns their memory. A window's must stay, as
     * a view may outlive the group.
     */
    private boolean deleteMailboxes(Predicate<Member> chosen) throws IOException {
        boolean unused = true;
        for (Path entry : entriesOf(chosen)) {
            try {
                if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                    Mailbox.delete(entry);
                }
            } catch (MailboxException inUseOrDamaged) {
                unused &= !(inUseOrDamaged instanceof MailboxBusyException);
            }
        }
        return unused;
    }

    /** In an order in which they can be deleted. */
    private List<Path> filesOf(Predicate<Member> chosen) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path entry : entriesOf(chosen)) {
            if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                files.addAll(list(entry));
            }
            files.add(entry);
        }
        return files;
    }

    private List<Path> entriesOf(Predicate<Member> chosen) throws IOException {
        return list(path).stream()
                .filter(entry -> {
                    Member owner = Member.owning(entry);
                    return owner != null && chosen.test(owner);
                })
                .toList();
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }
}
