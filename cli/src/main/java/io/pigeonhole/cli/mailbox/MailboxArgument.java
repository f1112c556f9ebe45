package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.cli.console.Failure;
import java.io.File;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The BOX argument. */
public final class MailboxArgument {
    static final String HELP = "A mailbox's name, or its path if it has a slash, as in ./orders.";

    @Parameters(index = "0", paramLabel = "BOX", description = HELP)
    private String text = "";

    public static Path pathOf(String text) {
        return text.contains("/") || text.contains(File.separator) || text.equals(".") || text.equals("..")
                ? Path.of(text).toAbsolutePath()
                : Mailbox.pathOf(text);
    }

    static Failure missing(Path path) {
        return new Failure(Failure.NO_MAILBOX, "there is no mailbox at " + path + "; see 'pigeonhole list'");
    }

    Path path() {
        return pathOf(text);
    }

    /** For the commands that must not create one. */
    Path existingPath() {
        Path path = path();
        if (!MailboxStatus.exists(path)) {
            throw OtherKinds.of(path)
                    .map(kind -> new Failure(
                            Failure.NO_MAILBOX,
                            path + " is a " + kind.noun()
                                    + ", and this command is for mailboxes; see 'pigeonhole stat'"))
                    .orElseGet(() -> missing(path));
        }
        return path;
    }

    MailboxStatus status() {
        return MailboxStatus.of(existingPath());
    }
}
