package io.pigeonhole.cli.mailbox;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "receive",
        description = {
            "Write each message and a newline to standard output.",
            "A message counts as handled only once it has been written. On a terminal, control characters are escaped."
        },
        footer = {
            "  pigeonhole receive orders",
            "  pigeonhole receive orders --timeout 0 > backlog.txt",
            "  pigeonhole receive images --count 1 --timeout 5s --raw > photo.jpg"
        })
public final class ReceiveCommand implements Runnable {
    private static final byte[] NEWLINE = {'\n'};

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Exit after this many messages, and leave the rest.")
    private @Nullable Long count;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Exit when no message has come for this long: with code 3 if short of --count, else 0.")
    private Duration timeout = Quantities.FOREVER;

    @Option(names = "--raw", description = "Write the payloads alone: no newline, and no escaping.")
    private boolean raw;

    @Mixin
    private final StandbyOption standby = new StandbyOption();

    @Mixin
    private final CreationOptions creation = new CreationOptions();

    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean signalled;
    private long wanted;
    private long received;

    @Override
    public void run() {
        wanted = count == null ? Long.MAX_VALUE : Quantities.within("--count", count, 0, Long.MAX_VALUE);
        ReceiverOptions options =
                ReceiverOptions.defaults().withManualCommit().withListener(ReceiveCommand::warnOfLoss);
        Output out = new Output().requireOpen();
        try (Mailbox mailbox = Mailbox.open(box.path(), creation.options());
                Receiver receiver = standby.takeOver(mailbox, options)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> finishBatch(receiver)));
            receiveAll(receiver, out);
        } finally {
            finished.complete(true);
        }
    }

    private void receiveAll(Receiver receiver, Output out) {
        boolean escape = !raw && Output.isTerminal();
        MessageHandler handler = message -> write(message, escape, out);
        while (received < wanted && !signalled && receiver.receive(handler, timeout) > 0) {
            out.flush();
            receiver.commit();
        }
        if (count != null && received < wanted && !signalled) {
            throw new Failure(
                    Failure.TIMED_OUT,
                    "received " + received + " of " + Text.count(wanted, "message") + ", then none within the --timeout"
                            + " of " + timeout.toMillis() + " ms");
        }
    }

    private void write(Message message, boolean escape, Output out) {
        if (received == wanted) {
            message.defer();
            return;
        }
        if (escape) {
            out.print(Text.escape(message.toByteArray()));
        } else {
            out.write(message.toByteArray());
        }
        if (!raw) {
            out.write(NEWLINE);
        }
        received++;
    }

    private static void warnOfLoss(SenderEvent event) {
        if (event.kind() == SenderEvent.Kind.OUT_OF_SERVICE) {
            Output.note("slot " + event.slot() + " (" + Text.name(event.senderName()) + ") is out of service, and its"
                    + " unread messages are lost: something overwrote its memory");
        }
    }

    /** Lets what is written be committed too, so that Ctrl-C causes no repeats. A blocked write is not waited for. */
    private void finishBatch(Receiver receiver) {
        if (!finished.isDone()) {
            signalled = true;
            receiver.wakeup();
            finished.completeOnTimeout(false, 2, SECONDS).join();
        }
    }
}
