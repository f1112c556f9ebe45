package io.pigeonhole.internal.files;

import io.pigeonhole.MailboxException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** Words for I/O errors, several of which carry nothing but a path. */
public final class Failures {
    public static final String REPLACED = "deleted, replaced or truncated";

    private Failures() {}

    public static MailboxException cannot(String action, Object subject, IOException e) {
        return new MailboxException("cannot " + action + " " + subject + ": " + describe(e), e);
    }

    /** Says who owns a path and the directory above it, or else the nearest ones that this user can see. */
    public static String ownerAndMode(Path path) {
        if (!Host.platform().hasUnixPermissions()) {
            return "check its folder's permissions, and that no other program has it open";
        }
        List<String> found = new ArrayList<>();
        for (Path at = path.toAbsolutePath(); at != null && found.size() < 2; at = at.getParent()) {
            try {
                PosixFileAttributes seen = Files.readAttributes(at, PosixFileAttributes.class);
                found.add(at + " belongs to " + seen.owner() + ":" + seen.group() + " with mode "
                        + PosixFilePermissions.toString(seen.permissions()));
            } catch (IOException missingOrHidden) {
                // the directory above tells why
            }
        }
        return String.join(", and ", found);
    }

    public static String describe(IOException e) {
        if (e instanceof FileSystemException failure && failure.getReason() == null) {
            if (e instanceof AccessDeniedException) {
                return "permission denied for " + failure.getFile() + " (" + ownerAndMode(Path.of(failure.getFile()))
                        + ")";
            } else if (e instanceof NoSuchFileException) {
                return failure.getFile() + " does not exist";
            } else if (e instanceof FileAlreadyExistsException || e instanceof NotDirectoryException) {
                return "the file " + failure.getFile() + " is in the way";
            }
        }
        return e.getMessage() == null ? e.toString() : e.getMessage();
    }
}
