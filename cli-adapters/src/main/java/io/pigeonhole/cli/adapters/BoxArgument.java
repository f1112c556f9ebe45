package io.pigeonhole.cli.adapters;

import io.pigeonhole.cli.mailbox.MailboxArgument;
import io.pigeonhole.topic.TopicStatus;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The BOX argument of a command that takes a mailbox or a topic. */
final class BoxArgument {
    static final String TOPIC_HELP = "If BOX does not exist, create a topic and not a mailbox.";

    @Parameters(
            index = "0",
            paramLabel = "BOX",
            description = "A mailbox or a topic: its name, or a path with a slash.")
    private String text = "";

    @Option(names = "--topic", description = TOPIC_HELP)
    private boolean topic;

    Path path() {
        return MailboxArgument.pathOf(text);
    }

    boolean isTopic() {
        return topic || TopicStatus.exists(path());
    }
}
