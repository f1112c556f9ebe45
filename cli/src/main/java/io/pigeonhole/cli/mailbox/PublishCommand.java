package io.pigeonhole.cli.mailbox;

import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "publish",
        description = {
            "Publish each line of standard input on a topic.",
            "No subscriber need be running, and only a lossless one can make it wait."
        },
        footer = {
            "  echo 'ACME 101.5' | pigeonhole publish quotes",
            "  echo on | pigeonhole publish flags --tag 3 --latest-tags 16 --latest-bytes 64"
        })
public final class PublishCommand implements Runnable {
    private static final Duration SILENT_WAIT = Duration.ofSeconds(2);

    @Mixin
    private final TopicArgument argument = new TopicArgument();

    @Mixin
    private final MessageInput input = new MessageInput();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Give up when a message finds no room for this long (default: forever).")
    private Duration timeout = Quantities.FOREVER;

    @Option(
            names = "--standby",
            paramLabel = "TIME",
            description = "If the topic has a publisher, wait this long (or 'forever') for it to leave.")
    private @Nullable Duration standby;

    @Override
    public void run() {
        try (InputStream in = input.open();
                Topic topic = argument.open();
                Publisher publisher = standby == null ? topic.publisher() : topic.publisher(standby)) {
            Ring ring = new Ring(publisher, topic.options().latestTags());
            ring.checkTag("--tag ", input.tag());
            input.sendAll(in, ring, "published");
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private final class Ring implements MessageInput.Destination {
        private final Publisher publisher;
        private final int latestTags;
        private boolean explainedWait;

        Ring(Publisher publisher, int latestTags) {
            this.publisher = publisher;
            this.latestTags = latestTags;
        }

        @Override
        public int maxMessageBytes() {
            return publisher.maxMessageBytes();
        }

        /** A wait that nobody is there to end would look like a hang, so the first long one is explained. */
        @Override
        public void send(int tag, byte[] bytes, int offset, int length) {
            checkTag("the tag ", tag);
            if (timeout.equals(Quantities.FOREVER) && !explainedWait) {
                try {
                    publisher.publish(tag, bytes, offset, length, SILENT_WAIT);
                    return;
                } catch (MailboxTimeoutException e) {
                    explainedWait = true;
                    Output.note(e.getMessage() + "; waiting (--timeout sets a limit)");
                }
            }
            publisher.publish(tag, bytes, offset, length, timeout);
        }

        @Override
        public Failure tooLong(String subject, long length) {
            return new Failure(subject + " above the limit of " + maxMessageBytes() + " bytes for a message;"
                    + " create a new topic with a larger " + (latestTags == 0 ? "--ring-bytes" : "--latest-bytes"));
        }

        void checkTag(String subject, int tag) {
            if (latestTags != 0 && tag >= latestTags) {
                throw new Failure(subject + tag + " is beyond the latest table, which has tags from 0 to "
                        + (latestTags - 1) + "; create a new topic with more --latest-tags");
            }
        }
    }
}
