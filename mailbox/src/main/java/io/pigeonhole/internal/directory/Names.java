package io.pigeonhole.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.MailboxException;
import io.pigeonhole.internal.files.Failures;
import io.pigeonhole.internal.files.FileAccess;
import io.pigeonhole.internal.files.Host;
import io.pigeonhole.layout.SenderLog;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The rules for names, and the directory that holds whatever is opened by name. */
public final class Names {
    private static final String VARIABLE = "PIGEONHOLE_DIR";
    private static final int MAX_FILE_NAME_BYTES = 255;

    /** The directory, once a name has been turned into a path. */
    private static volatile @Nullable Path located;

    private Names() {}

    /** Creates the directory if it is missing, and refuses one that belongs to another user. */
    public static Path directory() {
        Path directory = locate();
        try {
            FileAccess.createPrivateDirectory(directory);
            if (Host.platform().isForeign(directory)) {
                throw new MailboxException(directory + " belongs to another user, who could read or replace its"
                        + " mailboxes (" + Failures.ownerAndMode(directory) + "); set " + VARIABLE
                        + " to a directory of your own, or open the mailbox by path");
            }
            return directory;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Precedes an open. A name's path is only computed, so that looking creates nothing: the rest is done here. */
    public static void prepare(Path path) {
        Path named = located;
        if (named != null && path.startsWith(named) && !path.equals(named)) {
            directory();
        }
    }

    private static Path locate() {
        try {
            String override = System.getenv(VARIABLE);
            Path directory = override == null || override.isEmpty()
                    ? Host.platform().defaultDirectory()
                    : Path.of(override).toAbsolutePath();
            located = directory;
            return directory;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private static MailboxException unusable(IOException e) {
        return new MailboxException(
                "cannot use the directory for named mailboxes: " + Failures.describe(e) + "; set " + VARIABLE
                        + " to another",
                e);
    }

    /** Touches no file. */
    public static Path pathOf(Kind kind, String name) {
        if (name.indexOf('/') >= 0) {
            throw new IllegalArgumentException(
                    "the " + kind.noun + " name '" + name + "' has a slash; use a plain name, or open it as a Path");
        }
        if (name.isBlank() || name.equals(".") || name.equals("..") || name.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    "'" + name + "' cannot name a " + kind.noun + "; use a file name, such as orders");
        }
        String fault = Host.platform().faultOfName(name);
        if (fault != null) {
            throw new IllegalArgumentException(
                    "'" + name + "' cannot name a " + kind.noun + ": " + fault + "; use a plain name, such as orders");
        }
        checkLength(kind.noun, name, MAX_FILE_NAME_BYTES);
        return locate().resolve(name);
    }

    /** Checks the name of a peer, such as a "sender". */
    public static void checkPeerName(String peer, String name) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException(
                    "the " + peer + " name is empty; give a name, or leave it out for an unnamed " + peer);
        }
        if (!UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException("the " + peer + " name '" + name + "' has half of a surrogate pair");
        }
        checkLength(peer, name, SenderLog.MAX_NAME_BYTES);
    }

    private static void checkLength(String kind, String name, int limit) {
        int bytes = name.getBytes(UTF_8).length;
        if (bytes > limit) {
            throw new IllegalArgumentException(
                    "the " + kind + " name '" + name + "' has " + bytes + " bytes in UTF-8; the limit is " + limit);
        }
    }
}
