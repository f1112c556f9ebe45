package io.pigeonhole.cli.adapters;

import io.pigeonhole.Mailbox;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.journal.Recorder;
import io.pigeonhole.journal.RecorderOptions;
import io.pigeonhole.journal.Sync;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Topic;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "record",
        description = "Take each message of a mailbox or a topic, and append it to a journal on disk.",
        footer = {
            "  pigeonhole record orders /var/lib/orders --sync every-poll",
            "  pigeonhole record quotes ./quotes.journal --topic --delivery lossy"
        })
final class RecordCommand implements Runnable {
    @Mixin
    private final BoxArgument box = new BoxArgument();

    @Parameters(index = "1", paramLabel = "JOURNAL", description = "The journal's own directory.")
    private Path journal = Path.of("");

    @Option(
            names = "--sync",
            paramLabel = "WHEN",
            description = "When to force it to disk: on-close (the default), every-second or every-poll.")
    private String sync = "on-close";

    @Option(names = "--delivery", paramLabel = "HOW", description = "For a topic: lossless (the default) or lossy.")
    private String delivery = "lossless";

    @Option(names = "--name", paramLabel = "NAME", description = "For a topic: the subscriber's (default: journal).")
    private @Nullable String name;

    @Option(
            names = "--standby",
            paramLabel = "TIME",
            description = "If another recorder is at work, wait this long (or 'forever') for it to leave.")
    private @Nullable Duration standby;

    @Option(names = "--timeout", paramLabel = "TIME", description = "Exit when no message has come for this long.")
    private Duration timeout = Quantities.FOREVER;

    @Override
    public void run() {
        Delivery how = Choices.parse("--delivery", delivery, Delivery.LOSSLESS, Delivery.LOSSY);
        RecorderOptions options = RecorderOptions.defaults().withSync(Choices.parse("--sync", sync, Sync.values()));
        options = name == null ? options : options.withName(name);
        options = standby == null ? options : options.withStandby(standby);
        if (box.isTopic()) {
            try (Topic topic = Topic.open(box.path())) {
                record(Recorder.open(journal, topic, how, options));
            }
        } else {
            try (Mailbox mailbox = Mailbox.open(box.path())) {
                record(Recorder.open(journal, mailbox, options));
            }
        }
    }

    private void record(Recorder recorder) {
        UntilSignal.run(() -> receiveAll(recorder), recorder::close);
    }

    private void receiveAll(Recorder recorder) {
        long reported = 0;
        while (recorder.receive(message -> {}, timeout) > 0) {
            if (recorder.missed() > reported) {
                Output.note("missed " + Text.count(recorder.missed() - reported, "message"));
                reported = recorder.missed();
            }
        }
    }
}
