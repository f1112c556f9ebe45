package io.pigeonhole.cli.mailbox;

import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.TopicGeometry;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicOptions;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The TOPIC argument, and the options that create a topic. One that is given must match a topic that exists. */
final class TopicArgument {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "A topic's name, or its path if it has a slash.")
    private String text = "";

    @Option(names = "--subscribers", paramLabel = "N", description = "A new topic's seats: 1 to 1024 (default: 64).")
    private @Nullable Long subscribers;

    @Option(
            names = "--ring-bytes",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "Its ring: a power of two from 4k to 1g (default: 1m). A message may fill a quarter.")
    private @Nullable Long ringBytes;

    @Option(names = "--latest-tags", paramLabel = "N", description = "Give it a latest table for tags 0 to N - 1.")
    private @Nullable Long latestTags;

    @Option(
            names = "--latest-bytes",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "The largest message in that table, and so in the topic.")
    private @Nullable Long latestBytes;

    @Option(names = "--unix-group", paramLabel = "GROUP", description = "Share a new topic with this Unix group.")
    private @Nullable String unixGroup;

    @Option(names = "--existing", description = "Create no topic: exit with code 5 if there is none.")
    private boolean existing;

    TopicOptions options() {
        TopicOptions options = TopicOptions.defaults();
        if (subscribers != null) {
            options = options.withSubscribers(
                    Quantities.intWithin("--subscribers", subscribers, 1, TopicGeometry.MAX_SUBSCRIBERS));
        }
        if (ringBytes != null) {
            if (ringBytes != ringBytes.intValue() || !Geometry.isValidSlotBytes(ringBytes.intValue())) {
                throw Failure.usage("--ring-bytes must be a power of two from 4k to 1g, not " + ringBytes);
            }
            options = options.withRingBytes(ringBytes.intValue());
        }
        if (latestTags != null && latestBytes != null) {
            options = options.withLatest(
                    Quantities.intWithin("--latest-tags", latestTags, 1, Integer.MAX_VALUE),
                    Quantities.intWithin("--latest-bytes", latestBytes, 1, Integer.MAX_VALUE));
        } else if (latestTags != null || latestBytes != null) {
            throw Failure.usage("a latest table needs both --latest-tags and --latest-bytes");
        }
        return unixGroup == null ? options : options.withUnixGroup(unixGroup);
    }

    Path path() {
        return MailboxArgument.pathOf(text);
    }

    boolean mayCreate() {
        return !existing;
    }

    /** With --existing, the first open keeps the topic from being deleted while the second checks the options. */
    Topic open() {
        TopicOptions options = options();
        try (Topic unused = existing ? Topic.openExisting(path()) : null) {
            return Topic.open(path(), options);
        }
    }
}
