package io.pigeonhole.cli.mailbox;

import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.topic.Publisher;
import io.pigeonhole.topic.Topic;
import java.io.FileInputStream;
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

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Publish this file as one message; - is standard input.")
    private @Nullable String file;

    @Option(names = "--tag", paramLabel = "N", description = "The messages' tag: 0 to 16777215 (default: 0).")
    private long tag;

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

    private boolean explainedWait;

    @Override
    public void run() {
        Quantities.within("--tag", tag, 0, Sender.MAX_TAG);
        try (InputStream in = file == null || file.equals("-") ? System.in : new FileInputStream(file);
                Topic topic = argument.open();
                Publisher publisher = standby == null ? topic.publisher() : topic.publisher(standby)) {
            int tags = topic.options().latestTags();
            if (tags != 0 && tag >= tags) {
                throw new Failure("--tag " + tag + " is beyond the latest table, which has tags from 0 to " + (tags - 1)
                        + "; create a new topic with more --latest-tags");
            }
            String tooLong = " is above the limit of " + publisher.maxMessageBytes() + " bytes for a message;"
                    + " create a new topic with a larger " + (tags == 0 ? "--ring-bytes" : "--latest-bytes");
            if (file == null) {
                publishLines(in, publisher, tooLong);
            } else {
                byte[] whole = in.readNBytes(publisher.maxMessageBytes() + 1);
                if (whole.length > publisher.maxMessageBytes()) {
                    throw new Failure("--file " + file + tooLong);
                }
                publish(publisher, whole, 0, whole.length);
            }
        } catch (IOException e) {
            throw Failure.cannot("read " + (file == null ? "standard input" : "--file"), e);
        }
    }

    private void publishLines(InputStream in, Publisher publisher, String tooLong) throws IOException {
        LineReader lines = new LineReader(in, publisher.maxMessageBytes());
        long done = 0;
        try {
            for (LineReader.Result result = lines.next(); result != LineReader.Result.END; result = lines.next()) {
                if (result == LineReader.Result.TOO_LONG) {
                    throw new Failure("line " + (done + 1) + tooLong);
                }
                publish(publisher, lines.buffer(), lines.offset(), lines.length());
                done++;
            }
        } catch (Failure | MailboxException e) {
            throw Failure.of(e)
                    .and(
                            done == 0
                                    ? "nothing was published"
                                    : "the input was published up to and including line " + done);
        }
    }

    /** A wait that nobody is there to end would look like a hang, so the first long one is explained. */
    private void publish(Publisher publisher, byte[] bytes, int offset, int length) {
        if (timeout.equals(Quantities.FOREVER) && !explainedWait) {
            try {
                publisher.publish((int) tag, bytes, offset, length, SILENT_WAIT);
                return;
            } catch (MailboxTimeoutException e) {
                explainedWait = true;
                Output.note(e.getMessage() + "; waiting (--timeout sets a limit)");
            }
        }
        publisher.publish((int) tag, bytes, offset, length, timeout);
    }
}
