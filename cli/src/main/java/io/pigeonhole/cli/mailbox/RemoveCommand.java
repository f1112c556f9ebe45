package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicStatus;
import io.pigeonhole.window.WindowStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rm",
        description = {
            "Delete mailboxes, with their unread messages, and services, topics and windows.",
            "One that any process has open is refused, as is a window that has a live owner. Other files in its directory stay."
        },
        footer = {"  pigeonhole rm orders", "  pigeonhole rm -f orders /run/trading/quotes"})
public final class RemoveCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "BOX", description = MailboxArgument.HELP)
    private List<String> boxes = new ArrayList<>();

    @Option(
            names = {"-f", "--ignore-missing"},
            description = "Succeed where there is no mailbox.")
    private boolean ignoreMissing;

    @Option(names = "--cursor", paramLabel = "NAME", description = "Remove only this subscriber's cursor from a topic.")
    private @Nullable String cursor;

    @Option(names = "--registered", description = "Delete a window's data even if it is a file that was registered.")
    private boolean registered;

    @Override
    public Integer call() {
        int code = 0;
        for (String box : boxes) {
            try {
                if (cursor == null) {
                    remove(MailboxArgument.pathOf(box));
                } else {
                    removeCursor(MailboxArgument.pathOf(box), cursor);
                }
            } catch (Failure | MailboxException | IllegalArgumentException e) {
                int failed = Failure.report(e);
                code = code == 0 ? failed : code;
            }
        }
        return code;
    }

    private void remove(Path path) {
        if (!registered && WindowStatus.exists(path)) {
            spareRegistered(WindowStatus.of(path));
        }
        long unread = unreadIn(path);
        try {
            boolean deleted = OtherKinds.of(path).map(kind -> kind.delete(path)).orElseGet(() -> Mailbox.delete(path));
            if (!deleted && !ignoreMissing) {
                throw MailboxArgument.missing(path);
            }
            if (deleted) {
                BridgeDirectories.deleteBeside(path);
            }
        } catch (MailboxBusyException e) {
            throw Failure.of(e).and("'pigeonhole stat' shows its peers");
        }
        if (unread > 0) {
            Output.note("deleted " + path + " with " + Text.count(unread, "unread message"));
        }
    }

    private static void spareRegistered(WindowStatus window) {
        if (!window.isAllocated()) {
            throw new Failure(window.path() + " was registered as a window, not allocated as one, so its data may be"
                    + " needed; to delete the file too, give --registered");
        }
    }

    private void removeCursor(Path path, String name) {
        String missing = "there is no topic at " + path + "; see 'pigeonhole list'";
        if (TopicStatus.exists(path)) {
            try (Topic topic = Topic.open(path)) {
                if (topic.removeCursor(name)) {
                    return;
                }
            }
            missing = path + " has no cursor named '" + name + "'; see 'pigeonhole stat'";
        }
        if (!ignoreMissing) {
            throw new Failure(Failure.NO_MAILBOX, missing);
        }
    }

    private static long unreadIn(Path path) {
        try {
            return MailboxStatus.of(path).unreadMessages();
        } catch (MailboxException e) {
            return 0; // a damaged mailbox is the one that most needs deleting
        }
    }
}
