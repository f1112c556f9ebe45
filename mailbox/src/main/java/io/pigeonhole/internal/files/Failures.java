package io.pigeonhole.internal.files;

import io.pigeonhole.MailboxException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Words for I/O errors, several of which carry nothing but a path. */
public final class Failures {
    public static final String REPLACED = "deleted, replaced or truncated";

    private Failures() {}

    public static MailboxException cannot(String action, Object subject, IOException e) {
        return new MailboxException("cannot " + action + " " + subject + ": " + describe(e), e);
    }

    public static String describe(IOException e) {
        if (e instanceof FileSystemException failure && failure.getReason() == null) {
            if (e instanceof AccessDeniedException) {
                return "permission denied for " + failure.getFile();
            } else if (e instanceof NoSuchFileException) {
                return failure.getFile() + " does not exist";
            } else if (e instanceof FileAlreadyExistsException || e instanceof NotDirectoryException) {
                return "the file " + failure.getFile() + " is in the way";
            }
        }
        return e.getMessage() == null ? e.toString() : e.getMessage();
    }
}
