package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rm",
        description = {
            "Delete mailboxes, with their unread messages, and services.",
            "One that any process has open is refused. Other files in its directory stay."
        },
        footer = {"  pigeonhole rm orders", "  pigeonhole rm -f orders /run/trading/quotes"})
public final class RemoveCommand implements Callable<Integer> {
    @Parameters(arity = "1..*", paramLabel = "BOX", description = MailboxArgument.HELP)
    private List<String> boxes = new ArrayList<>();

    @Option(
            names = {"-f", "--ignore-missing"},
            description = "Succeed where there is no mailbox.")
    private boolean ignoreMissing;

    @Override
    public Integer call() {
        int code = 0;
        for (String box : boxes) {
            try {
                remove(MailboxArgument.pathOf(box));
            } catch (Failure | MailboxException | IllegalArgumentException e) {
                int failed = Failure.report(e);
                code = code == 0 ? failed : code;
            }
        }
        return code;
    }

    private void remove(Path path) {
        long unread = unreadIn(path);
        try {
            boolean deleted = OtherKinds.of(path).map(kind -> kind.delete(path)).orElseGet(() -> Mailbox.delete(path));
            if (!deleted && !ignoreMissing) {
                throw MailboxArgument.missing(path);
            }
        } catch (MailboxBusyException e) {
            throw Failure.of(e).and("'pigeonhole stat' shows its peers");
        }
        if (unread > 0) {
            Output.note("deleted " + path + " with " + Text.count(unread, "unread message"));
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
