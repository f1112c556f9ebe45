package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MailboxTimeoutException;
import io.pigeonhole.Sender;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.StandardStream;
import io.pigeonhole.layout.Ring;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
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
            "  pigeonhole send images --file photo.jpg --slot-bytes 64m --wait --timeout 5s"
        })
public final class SendCommand implements Runnable {
    private static final Duration SILENT_WAIT = Duration.ofSeconds(2);
    private static final String STANDARD_INPUT = "-";

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(names = "--file", paramLabel = "FILE", description = "Send this file as one message; - is standard input.")
    private @Nullable String file;

    @Option(names = "--name", paramLabel = "NAME", description = "Send under a name, which keeps order across runs.")
    private @Nullable String name;

    @Option(names = "--tag", paramLabel = "N", description = "The messages' tag: 0 to 16777215 (default: 0).")
    private long tag;

    @Option(names = "--wait", description = "Exit only when a receiver has handled every message.")
    private boolean waitUntilHandled;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Give up when a message finds no room, or --wait lasts, for this long (default: forever).")
    private Duration timeout = Quantities.FOREVER;

    @Mixin
    private final CreationOptions creation = new CreationOptions();

    private long sent;
    private long lastPosition;
    private boolean explainedWait;

    @Override
    public void run() {
        Quantities.within("--tag", tag, 0, Sender.MAX_TAG);
        MailboxOptions options = creation.options();
        if (file == null || file.equals(STANDARD_INPUT) || StandardStream.INPUT.leadsTo(Path.of(file))) {
            StandardStream.INPUT.requireOpen();
            if (Files.isDirectory(StandardStream.INPUT.path())) {
                throw new Failure("standard input is a directory; redirect it from a file or a pipe");
            }
        }
        Path path = box.path();
        try (InputStream in = file == null || file.equals(STANDARD_INPUT) ? System.in : new FileInputStream(file)) {
            int limit = Ring.maxMessageBytes(options.slotBytes());
            if (knownLength() > limit && !MailboxStatus.exists(path)) {
                throw fileTooLong(limit, false); // before creating a mailbox that would have to be removed again
            }
            try (Mailbox mailbox = Mailbox.open(path, options);
                    Sender sender = name == null ? mailbox.sender() : mailbox.sender(name)) {
                if (file == null) {
                    sendLines(in, sender);
                } else {
                    sendWhole(in, sender);
                }
                if (waitUntilHandled && sent > 0) {
                    awaitHandled(sender);
                }
            }
        } catch (IOException e) {
            throw Failure.cannot("read " + (file == null ? "standard input" : "--file"), e);
        }
    }

    private void sendLines(InputStream in, Sender sender) {
        try {
            LineReader lines = new LineReader(in, sender.maxMessageBytes());
            for (LineReader.Result result = lines.next(); result != LineReader.Result.END; result = lines.next()) {
                if (result == LineReader.Result.TOO_LONG) {
                    throw tooLong("line " + (sent + 1) + " is", 0, sender.maxMessageBytes(), true);
                }
                send(sender, lines.buffer(), lines.offset(), lines.length());
            }
        } catch (IOException | RuntimeException | OutOfMemoryError | InternalError e) {
            Failure failure = e instanceof IOException io ? Failure.cannot("read standard input", io) : Failure.of(e);
            throw failure.and(sent == 0 ? "nothing was sent" : "the input was sent up to and including line " + sent);
        }
    }

    private void sendWhole(InputStream in, Sender sender) throws IOException {
        int limit = sender.maxMessageBytes();
        if (knownLength() > limit) {
            throw fileTooLong(limit, true);
        }
        byte[] payload = in.readNBytes(limit);
        if (payload.length == limit && in.read() >= 0) {
            throw fileTooLong(limit, true);
        }
        send(sender, payload, 0, payload.length);
    }

    private void send(Sender sender, byte[] bytes, int offset, int length) {
        boolean endless = timeout.equals(Quantities.FOREVER);
        while (true) {
            try {
                lastPosition = sender.send((int) tag, bytes, offset, length, endless ? SILENT_WAIT : timeout);
                sent++;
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

    /** The length of a regular --file, and otherwise 0. */
    private long knownLength() {
        return file == null || file.equals(STANDARD_INPUT) ? 0 : new File(file).length();
    }

    private Failure fileTooLong(int limit, boolean exists) {
        long length = knownLength();
        return length > limit
                ? tooLong("--file " + file + " has " + length + " bytes,", length, limit, exists)
                : tooLong("--file " + file + " is", 0, limit, exists);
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
}
