package io.pigeonhole.cli.mailbox;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.pigeonhole.Mailbox;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "receive",
        description = {
            "Write each message and a newline to standard output.",
            "A message counts as handled only once it has been written. On a terminal, control characters are escaped."
        },
        footer = {
            "  pigeonhole receive orders",
            "  pigeonhole receive orders --existing --json --timeout 0 > backlog.jsonl",
            "  pigeonhole receive images --count 1 --timeout 5s --raw > photo.jpg"
        })
public final class ReceiveCommand implements Runnable {
    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Mixin
    private final MessagePrinter printer = new MessagePrinter();

    @Mixin
    private final StandbyOption standby = new StandbyOption();

    @Mixin
    private final CreationOptions creation = new CreationOptions();

    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean signalled;

    @Override
    public void run() {
        printer.prepare();
        ReceiverOptions options =
                ReceiverOptions.defaults().withManualCommit().withListener(ReceiveCommand::warnOfLoss);
        try (Mailbox mailbox = creation.open(box.path());
                Receiver receiver = standby.takeOver(mailbox, options)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> finishBatch(receiver)));
            receiveAll(receiver);
        } finally {
            finished.complete(true);
        }
    }

    private void receiveAll(Receiver receiver) {
        while (printer.wantsMore() && !signalled && receiver.receive(printer, printer.timeout()) > 0) {
            printer.flush();
            receiver.commit();
        }
        if (!signalled) {
            printer.requireCount();
        }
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
