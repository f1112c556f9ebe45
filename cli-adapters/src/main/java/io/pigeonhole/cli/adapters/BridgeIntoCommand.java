package io.pigeonhole.cli.adapters;

import io.pigeonhole.Mailbox;
import io.pigeonhole.aeron.Bridge;
import io.pigeonhole.aeron.BridgeOptions;
import io.pigeonhole.topic.Topic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "bridge-into",
        description = {
            "Put what a bridge-from on another host carries into a mailbox or a topic.",
            BridgeArguments.WARNING
        },
        footer = "  pigeonhole bridge-into orders --listen 10.0.0.2:7400 --peer 10.0.0.1:7400")
final class BridgeIntoCommand implements Runnable {
    @Mixin
    private final BoxArgument box = new BoxArgument();

    @Mixin
    private final BridgeArguments bridge = new BridgeArguments();

    @Override
    public void run() {
        BridgeOptions options = bridge.options();
        if (box.isTopic()) {
            try (Topic topic = Topic.open(box.path())) {
                bridge.run(Bridge.into(topic, options));
            }
        } else {
            try (Mailbox mailbox = Mailbox.open(box.path())) {
                bridge.run(Bridge.into(mailbox, options));
            }
        }
    }
}
