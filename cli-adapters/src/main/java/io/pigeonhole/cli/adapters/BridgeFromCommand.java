package io.pigeonhole.cli.adapters;

import io.pigeonhole.Mailbox;
import io.pigeonhole.aeron.Bridge;
import io.pigeonhole.aeron.BridgeOptions;
import io.pigeonhole.topic.Delivery;
import io.pigeonhole.topic.Topic;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bridge-from",
        description = {
            "Take each message of a mailbox or a topic, and carry it to a bridge-into on another host.",
            BridgeArguments.WARNING
        },
        footer = "  pigeonhole bridge-from orders --listen 10.0.0.1:7400 --peer 10.0.0.2:7400")
final class BridgeFromCommand implements Runnable {
    @Mixin
    private final BoxArgument box = new BoxArgument();

    @Mixin
    private final BridgeArguments bridge = new BridgeArguments();

    @Option(
            names = "--delivery",
            paramLabel = "HOW",
            description = "For a topic: lossless (the default), lossy or latest.")
    private String delivery = "lossless";

    @Option(names = "--name", paramLabel = "NAME", description = "For a topic: the subscriber's (default: bridge).")
    private @Nullable String name;

    @Override
    public void run() {
        Delivery how = Choices.parse("--delivery", delivery, Delivery.values());
        BridgeOptions options =
                name == null ? bridge.options() : bridge.options().withName(name);
        if (box.isTopic()) {
            try (Topic topic = Topic.open(box.path())) {
                bridge.run(Bridge.from(topic, how, options));
            }
        } else {
            try (Mailbox mailbox = Mailbox.open(box.path())) {
                bridge.run(Bridge.from(mailbox, options));
            }
        }
    }
}
