package io.pigeonhole.cli.adapters;

import io.pigeonhole.cli.Pigeonhole;

/** The entry point: the {@code pigeonhole} command with four more subcommands. */
public final class Adapters {
    private Adapters() {}

    public static void main(String[] args) {
        Pigeonhole.run(
                args, RecordCommand.class, ReplayCommand.class, BridgeFromCommand.class, BridgeIntoCommand.class);
    }
}
