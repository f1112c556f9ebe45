package io.pigeonhole.cli.mailbox;

import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.window.Window;
import io.pigeonhole.window.WindowStatus;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a bridge's ends leave beside a mailbox or a topic, and which means nothing without it. */
final class BridgeDirectories {
    private BridgeDirectories() {}

    /** Deletes them, but for a live end's, and any file in them that no bridge made. */
    static void deleteBeside(Path box) {
        Path parent = box.toAbsolutePath().getParent();
        if (parent == null) {
            return;
        }
        Pattern name = Pattern.compile(Pattern.quote(box.getFileName() + ".bridge-") + "[0-9a-f]{1,8}");
        try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent)) {
            for (Path sibling : siblings) {
                if (name.matcher(String.valueOf(sibling.getFileName())).matches()
                        && Files.isDirectory(sibling, LinkOption.NOFOLLOW_LINKS)) {
                    delete(sibling);
                }
            }
        } catch (IOException e) {
            throw new MailboxException("deleted " + box + ", but not what its bridges left beside it: " + e, e);
        }
    }

    private static void delete(Path directory) throws IOException {
        Path progress = directory.resolve("progress");
        try {
            if (!WindowStatus.exists(progress) || !Window.delete(progress)) {
                return;
            }
        } catch (MailboxBusyException e) {
            return; // a new end, of a new mailbox
        }
        Path driver = directory.resolve("aeron");
        if (Files.exists(driver)) {
            try (Stream<Path> files = Files.walk(driver)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        try (Stream<Path> rest = Files.list(directory)) {
            if (rest.findAny().isEmpty()) {
                Files.delete(directory);
            }
        }
    }
}
