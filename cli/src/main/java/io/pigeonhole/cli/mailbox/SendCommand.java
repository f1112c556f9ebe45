package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.layout.Ring;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "send",
        description = {
            "Send each line of standard input as a message.",
            "Only the line feed is taken off: the rest is sent as bytes. No receiver need be running."
        },
        footer = {
            "  echo 'buy 100' | pigeonhole send orders",
            "  tail -F app.log | pigeonhole send logs --name app",
            "  pigeonhole send orders --existing --json < backlog.jsonl",
            "  pigeonhole send images --file photo.jpg --slot-bytes 64m --wait --timeout 5s"
        })
public final class SendCommand implements Runnable {
    private static final Duration SILENT_WAIT = Duration.ofSeconds(2);
    private static final long NOTHING = -1;

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Mixin
    private final MessageInput input = new MessageInput();

    @Option(names = "--name", paramLabel = "NAME", description = "Send under a name, which keeps order across runs.")
    private @Nullable String name;

    @Option(names = "--wait", description = "Exit only when a receiver has handled every message.")
    private boolean waitUntilHandled;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Give up when a message finds no room, or --wait lasts, for this long (default: forever).")
    private Duration timeout = Quantities.FOREVER;

    @Mixin
    private final CreationOptions creation = new CreationOptions();

    private long lastPosition = NOTHING;
    private boolean explainedWait;

    @Override
    public void run() {
        int limit = Ring.maxMessageBytes(creation.options().slotBytes());
        Path path = box.path();
        try (InputStream in = input.open()) {
            if (input.knownLength() > limit && creation.mayCreate() && !MailboxStatus.exists(path)) {
                // before creating a mailbox that would have to be removed again
                throw tooLong(input.describeFile(), input.knownLength(), limit, false);
            }
            try (Mailbox mailbox = creation.open(path);
                    Sender sender = name == null ? mailbox.sender() : mailbox.sender(name)) {
                input.sendAll(in, new Slot(sender), "sent");
                if (waitUntilHandled && lastPosition != NOTHING) {
                    awaitHandled(sender);
                }
            }
        } catch (IOException e) {
            throw input.unreadable(e);
        }
    }

    private void send(Sender sender, int tag, byte[] bytes, int offset, int length) {
        boolean endless = timeout.equals(Quantities.FOREVER);
        while (true) {
            try {
                lastPosition = sender.send(tag, bytes, offset, length, endless ? SILENT_WAIT : timeout);
                return;
            } catch (MailboxTimeoutException e) {
                if (!endless) {
                    throw Failure.of(e).and("receive the messages, or raise --timeout");
                }
                explainWait(sender, "the slot is full");
            }
        }
    }

    /** A wait that nobody is there to end would look like a hang. */
    private void explainWait(Sender sender, String why) {
        if (!explainedWait && !sender.hasReceiver()) {
            explainedWait = true;
            Output.note(why + " and no receiver is attached; waiting for one (--timeout sets a limit)");
        }
    }

    private void awaitHandled(Sender sender) {
        boolean endless = timeout.equals(Quantities.FOREVER);
        while (true) {
            try {
                sender.awaitHandled(lastPosition, endless ? SILENT_WAIT : timeout);
                return;
            } catch (MailboxTimeoutException e) {
                if (!endless) {
                    throw Failure.of(e).and("everything was sent, and stays in the mailbox");
                }
                explainWait(sender, "everything is sent");
            }
        }
    }

    /** Takes 0 for a length that is unknown, since the rest was never read. */
    private static Failure tooLong(String subject, long length, int limit, boolean exists) {
        int needed = CreationOptions.slotBytesFor(Math.max(length, limit + 1L));
        String option = length == 0
                ? "a larger --slot-bytes"
                : "--slot-bytes " + Quantities.bytes((double) needed).replace(" ", "");
        return new Failure(subject + " above the limit of " + limit + " bytes for a message, a quarter of a slot; "
                + (needed == 0
                        ? "split it, as no --slot-bytes is large enough"
                        : "create " + (exists ? "a new" : "the") + " mailbox with " + option));
    }

    private final class Slot implements MessageInput.Destination {
        private final Sender sender;

        Slot(Sender sender) {
            this.sender = sender;
        }

        @Override
        public int maxMessageBytes() {
            return sender.maxMessageBytes();
        }

        @Override
        public void send(int tag, byte[] bytes, int offset, int length) {
            SendCommand.this.send(sender, tag, bytes, offset, length);
        }

        @Override
        public Failure tooLong(String subject, long length) {
            return SendCommand.tooLong(subject, length, maxMessageBytes(), true);
        }
    }
}
