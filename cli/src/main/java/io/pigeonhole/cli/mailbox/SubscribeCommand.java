package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Start;
import io.pigeonhole.topic.Subscriber;
import io.pigeonhole.topic.SubscriberOptions;
import io.pigeonhole.topic.Topic;
import io.pigeonhole.topic.TopicStatus;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "subscribe",
        description = {
            "Write each message of a topic and a newline to standard output.",
            "Losses are reported on standard error. On a terminal, control characters are escaped."
        },
        footer = {
            "  pigeonhole subscribe quotes",
            "  pigeonhole subscribe quotes --delivery lossless --name audit >> audit.txt",
            "  pigeonhole subscribe flags --delivery latest --timeout 0"
        })
public final class SubscribeCommand implements Runnable {
    @Mixin
    private final TopicArgument argument = new TopicArgument();

    @Option(names = "--delivery", paramLabel = "HOW", description = "lossy (the default), lossless or latest.")
    private String delivery = "lossy";

    @Option(names = "--oldest", description = "Start with the oldest message in the ring, and not with the next.")
    private boolean oldest;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description =
                    "Subscribe under a name. If lossless, its cursor stays, and holds the publisher until the next run.")
    private @Nullable String name;

    @Mixin
    private final MessagePrinter printer = new MessagePrinter();

    @Override
    public void run() {
        printer.prepare();
        Delivery how = switch (delivery.toLowerCase(Locale.ROOT)) {
            case "lossy" -> Delivery.LOSSY;
            case "lossless" -> Delivery.LOSSLESS;
            case "latest" -> Delivery.LATEST;
            default -> throw Failure.usage("--delivery must be lossy, lossless or latest, not '" + delivery + "'");
        };
        SubscriberOptions options =
                SubscriberOptions.defaults().withDelivery(how).withStart(oldest ? Start.OLDEST : Start.NEXT);
        options = name == null ? options : options.withName(name);
        if (how == Delivery.LATEST
                && argument.mayCreate()
                && argument.options().latestTags() == 0
                && !TopicStatus.exists(argument.path())) {
            throw new Failure(
                    Failure.NO_MAILBOX,
                    "there is no topic at " + argument.path()
                            + "; give --latest-tags and --latest-bytes to create one with a latest table");
        }
        try (Topic topic = argument.open();
                Subscriber subscriber = topic.subscriber(options)) {
            receiveAll(subscriber, how);
        }
    }

    private void receiveAll(Subscriber subscriber, Delivery how) {
        MessageHandler handler = how == Delivery.LOSSLESS && name != null ? this::writeThrough : printer;
        long reported = 0;
        while (printer.wantsMore() && subscriber.receive(handler, printer.timeout()) > 0) {
            printer.flush();
            if (how == Delivery.LOSSY && subscriber.missed() > reported) {
                Output.note("missed " + Text.count(subscriber.missed() - reported, "message"));
                reported = subscriber.missed();
            }
        }
        printer.requireCount();
    }

    /** A cursor passes a message as its handler returns, so the message must have been written by then. */
    private void writeThrough(Message message) {
        printer.onMessage(message);
        printer.flush();
    }
}
