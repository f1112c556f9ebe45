package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Ring;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that may create a mailbox. One that is given must match a mailbox that exists. */
public final class CreationOptions {
    @Option(names = "--senders", paramLabel = "N", description = "A new mailbox's slots: 1 to 1024 (default: 32).")
    private @Nullable Long senders;

    @Option(
            names = "--slot-bytes",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "The size of each: a power of two from 4k to 1g (default: 1m). A message may fill a quarter.")
    private @Nullable Long slotBytes;

    @Option(names = "--unix-group", paramLabel = "GROUP", description = "Share a new mailbox with this Unix group.")
    private @Nullable String unixGroup;

    @Option(names = "--existing", description = "Create no mailbox: exit with code 5 if there is none.")
    private boolean existing;

    /** The smallest slot that takes a message of this length, or 0 if none does. */
    public static int slotBytesFor(long messageBytes) {
        for (long bytes = Geometry.MIN_SLOT_BYTES; bytes <= Geometry.MAX_SLOT_BYTES; bytes *= 2) {
            if (Ring.maxMessageBytes((int) bytes) >= messageBytes) {
                return (int) bytes;
            }
        }
        return 0;
    }

    boolean mayCreate() {
        return !existing;
    }

    /** With --existing, the first open keeps the mailbox from being deleted while the second checks the options. */
    Mailbox open(Path path) {
        MailboxOptions options = options();
        try (Mailbox unused = existing ? Mailbox.openExisting(path) : null) {
            return Mailbox.open(path, options);
        }
    }

    public MailboxOptions options() {
        MailboxOptions options = MailboxOptions.defaults();
        if (senders != null) {
            options = options.withSenders(Quantities.intWithin("--senders", senders, 1, Geometry.MAX_SENDERS));
        }
        if (slotBytes != null) {
            if (slotBytes != slotBytes.intValue() || !Geometry.isValidSlotBytes(slotBytes.intValue())) {
                throw Failure.usage("--slot-bytes must be a power of two from 4k to 1g, not " + slotBytes);
            }
            options = options.withSlotBytes(slotBytes.intValue());
        }
        return unixGroup == null ? options : options.withUnixGroup(unixGroup);
    }
}
