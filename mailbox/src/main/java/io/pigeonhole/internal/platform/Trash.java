package io.pigeonhole.internal.platform;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.pigeonhole.internal.waiting.Backoff;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Deletes files on a system that will not while they are mapped. A file is first moved out of the way, which frees its
 * name and lets its directory go. It is deleted then if it can be, or else later, by whichever process comes by.
 */
public final class Trash {
    /** Starts the name of a file that waits to be deleted. */
    public static final String PREFIX = ".pigeonhole-deleted-";

    /** The system's own delete, which may refuse. */
    interface Unlink {
        void delete(Path file) throws IOException;
    }

    private final Path folder;
    private final Unlink unlink;

    Trash(Path folder, Unlink unlink) {
        this.folder = folder;
        this.unlink = unlink;
    }

    /** A virus scanner or an indexer may hold a file for a moment, so this tries for a while. */
    void discard(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            empty(path);
            unlink.delete(path);
            return;
        }
        Backoff backoff = Backoff.forRace();
        while (!Files.notExists(path, NOFOLLOW_LINKS)) {
            try {
                empty(moveAside(path));
                return;
            } catch (FileSystemException e) {
                if (!backoff.retry()) {
                    throw new IOException(path + " cannot be moved or deleted; close any program that has it open", e);
                }
            }
        }
    }

    /** Deletes the files that can go by now. */
    void empty() {
        empty(folder);
    }

    /** Returns the directory that has the file now. On another drive than the folder's, that is its own. */
    private Path moveAside(Path file) throws IOException {
        String name = PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
        try {
            Files.move(file, Files.createDirectories(folder).resolve(name), ATOMIC_MOVE);
            return folder;
        } catch (FileSystemException outOfReach) {
            Files.move(file, file.resolveSibling(name), ATOMIC_MOVE);
            return file.resolveSibling(".");
        }
    }

    private void empty(Path directory) {
        try (DirectoryStream<Path> waiting = Files.newDirectoryStream(directory, PREFIX + "*")) {
            for (Path file : waiting) {
                try {
                    unlink.delete(file);
                } catch (IOException stillMapped) {
                    // it waits for the next time
                }
            }
        } catch (IOException | DirectoryIteratorException missing) {
            // then nothing waits there
        }
    }
}
