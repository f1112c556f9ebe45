package io.pigeonhole.cli.adapters;

import static io.pigeonhole.cli.console.Quantities.FOREVER;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.mailbox.MailboxArgument;
import io.pigeonhole.journal.Replayer;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicStatus;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description =
                "Send a journal's messages to a mailbox or a topic, or write each and a newline to standard output.",
        footer = {
            "  pigeonhole replay /var/lib/orders --long",
            "  pigeonhole replay /var/lib/orders rehearsal --from 2026-03-02T09:30:00Z --paced",
            "  pigeonhole replay ./quotes.journal quotes-copy --topic --follow"
        })
final class ReplayCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "JOURNAL", description = "The journal's directory.")
    private Path journal = Path.of("");

    @Parameters(index = "1", arity = "0..1", paramLabel = "BOX", description = "The mailbox or topic to send to.")
    private @Nullable String box;

    @Option(names = "--topic", description = BoxArgument.TOPIC_HELP)
    private boolean topic;

    @Option(
            names = "--from",
            paramLabel = "WHERE",
            description = "Start at a time, such as 2026-03-02T09:30:00Z, or at an index, such as 0x502200000000.")
    private @Nullable String from;

    @Option(names = "--paced", description = "Keep the recorded gaps between messages.")
    private boolean paced;

    @Option(names = "--follow", description = "At the end, go on with what is being recorded.")
    private boolean follow;

    @Option(names = "--name", paramLabel = "NAME", description = "Send under this name, and not the recorded ones.")
    private @Nullable String name;

    @Option(names = "--long", description = "Write each message's index, time, sender and tag too, and escape it.")
    private boolean details;

    @Override
    public void run() {
        try (Replayer replayer = Replayer.open(journal)) {
            start(paced ? replayer.atRecordedPace() : replayer);
            Path path = box == null ? null : MailboxArgument.pathOf(box);
            if (path == null) {
                print(replayer);
            } else if (topic || TopicStatus.exists(path)) {
                try (Topic destination = Topic.open(path)) {
                    Publisher publisher = destination.publisher();
                    replay(replayer, message -> publisher.publish(message, FOREVER));
                }
            } else {
                try (Mailbox mailbox = Mailbox.open(path)) {
                    Sender one = name == null ? null : mailbox.sender(name);
                    replay(replayer, one == null ? Replayer.into(mailbox, FOREVER) : m -> one.send(m, FOREVER));
                }
            }
        }
    }

    private void start(Replayer replayer) {
        if (from == null) {
            return;
        }
        try {
            if (from.contains(":")) {
                replayer.startAt(Instant.from(OffsetDateTime.parse(from)));
            } else {
                replayer.startAt(Long.decode(from));
            }
        } catch (DateTimeParseException | NumberFormatException e) {
            throw Failure.usage("--from must be an index, or a time with its zone such as 2026-03-02T09:30:00Z, not '"
                    + from + "'");
        }
    }

    private void print(Replayer replayer) {
        boolean escape = details || Output.isTerminal();
        try (Output out = new Output()) {
            replay(replayer, message -> {
                if (details) {
                    out.print(describe(replayer, message));
                }
                if (escape) {
                    out.print(Text.escape(message.toByteArray()));
                } else {
                    out.write(message.toByteArray());
                }
                out.line("");
                if (paced || follow) {
                    out.flush();
                }
            });
        }
    }

    private void replay(Replayer replayer, MessageHandler handler) {
        try {
            replayer.replay(handler);
            while (follow) {
                replayer.receive(handler, FOREVER);
            }
        } catch (IllegalArgumentException doesNotFit) {
            throw new Failure(Text.format("the message at index %#x: ", replayer.index()) + doesNotFit.getMessage());
        }
    }

    private static String describe(Replayer replayer, Message message) {
        return Text.format(
                "%#x\t%s\t%s\t%d\t",
                replayer.index(), replayer.time(), Text.escape(message.senderName()), message.tag());
    }
}
