package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that take the receiver's place. */
final class StandbyOption {
    @Option(
            names = "--standby",
            paramLabel = "TIME",
            description = "If the mailbox has a receiver, wait this long (or 'forever') for it to leave.")
    private @Nullable Duration patience;

    Receiver takeOver(Mailbox mailbox, ReceiverOptions options) {
        return patience == null ? mailbox.receiver(options) : mailbox.receiver(options, patience);
    }
}
