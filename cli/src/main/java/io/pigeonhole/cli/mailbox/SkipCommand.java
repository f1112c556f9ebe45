package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.UnreadMessage;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Text;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "skip",
        description = {
            "Drop the one message on which a receiver always fails, or all of one sender's backlog.",
            "The one message is that which a handler has seen and not finished. If there is none, or several, nothing is"
                    + " dropped until you name one. The receiver must not be running."
        },
        footer = {
            "  pigeonhole skip orders",
            "  pigeonhole skip orders --standby 10s",
            "  pigeonhole skip orders --slot 2 --position 4160",
            "  pigeonhole skip orders --all --sender gateway"
        })
public final class SkipCommand implements Runnable {
    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(names = "--slot", paramLabel = "N", description = "Drop this slot's first unread message, seen or not.")
    private @Nullable Long slot;

    @Option(
            names = "--position",
            paramLabel = "N",
            description = "With --slot: only if 'peek' shows it at this position.")
    private @Nullable Long position;

    @Option(names = "--all", description = "With --sender or --slot: drop every message that is unread there now.")
    private boolean all;

    @Option(names = "--sender", paramLabel = "NAME", description = "With --all: choose the slot by its sender's name.")
    private @Nullable String sender;

    @Mixin
    private final StandbyOption standby = new StandbyOption();

    @Override
    public void run() {
        checkOptions();
        // Choose only once in the receiver's place, where nobody else can change what comes first.
        try (Mailbox mailbox = Mailbox.open(box.existingPath());
                Receiver receiver = standby.takeOver(mailbox, ReceiverOptions.defaults());
                Output out = new Output().requireOpen()) {
            MailboxStatus status = box.status();
            if (all) {
                out.line(dropBacklog(chosenBacklog(status), receiver));
                return;
            }
            UnreadMessage target = slot == null ? theOneSeen(status) : firstOf(chosenBacklog(status));
            if (receiver.poll(message -> deferUnless(target, message), 1) != 1) {
                throw refusal("slot " + target.slot() + " is out of service");
            }
            out.line("skipped slot " + target.slot() + " (" + Text.name(target.senderName()) + "), position "
                    + target.position() + ", tag " + target.tag() + ", " + Text.count(target.length(), "byte") + ": "
                    + PeekCommand.preview(target));
        }
    }

    private void checkOptions() {
        if (all && ((slot == null) == (sender == null) || position != null)) {
            throw Failure.usage("--all needs either --sender or --slot, and takes no --position");
        }
        if (sender != null && (!all || sender.isEmpty())) {
            throw Failure.usage("--sender needs --all and a name; choose one message, or an unnamed sender, by --slot");
        }
        if (position != null && slot == null) {
            throw Failure.usage("--position needs --slot, as each slot counts its own positions");
        }
    }

    /** Of the slots that have had a name, only one can hold unread messages. */
    private SlotStatus chosenBacklog(MailboxStatus status) {
        return PeekCommand.select(status, slot).stream()
                .filter(each -> each.unreadMessages() > 0 && (sender == null || sender.equals(each.senderName())))
                .findFirst()
                .orElseThrow(
                        () -> refusal((sender == null ? "slot " + slot : "the sender '" + Text.escape(sender) + "'")
                                + " has no unread message; see 'pigeonhole stat'"));
    }

    /** Stops at what had been sent by the look, so that a live sender cannot keep it going. */
    private static String dropBacklog(SlotStatus chosen, Receiver receiver) {
        MessageHandler dropper = message -> {
            if (message.slot() != chosen.slot() || message.position() > chosen.sentPosition()) {
                message.defer();
            }
        };
        long dropped = 0;
        for (int polled; (polled = receiver.poll(dropper)) > 0; ) {
            dropped += polled;
        }
        if (dropped == 0) {
            throw refusal("slot " + chosen.slot() + " is out of service");
        }
        return "skipped " + Text.count(dropped, "message") + " of slot " + chosen.slot() + " ("
                + Text.name(chosen.senderName()) + ")";
    }

    private static void deferUnless(UnreadMessage target, Message message) {
        if (message.slot() != target.slot() || message.position() != target.position()) {
            message.defer();
        }
    }

    private UnreadMessage theOneSeen(MailboxStatus status) {
        List<SlotStatus> suspects = status.slots().stream()
                .filter(each -> each.deliveredMessages() > 0)
                .toList();
        if (suspects.isEmpty()) {
            throw refusal(
                    status.unreadMessages() == 0
                            ? "there is no unread message"
                            : "no receiver has failed on an unread message; to drop one anyway, give its --slot");
        }
        if (suspects.size() > 1) {
            String numbers =
                    suspects.stream().map(each -> String.valueOf(each.slot())).collect(Collectors.joining(", "));
            throw refusal("slots " + numbers + " each have a message that was seen and not finished;"
                    + " look with 'pigeonhole peek', and give the --slot");
        }
        return firstOf(suspects.get(0));
    }

    private UnreadMessage firstOf(SlotStatus chosen) {
        UnreadMessage first = chosen.peek(PeekCommand.PREVIEW_BYTES).findFirst().orElseThrow();
        if (position != null && position != first.position()) {
            throw refusal("only a slot's first unread message can be dropped, and in slot " + first.slot()
                    + " that is at position " + first.position() + ", not " + position);
        }
        // A receiver that commits in batches leaves good messages in front of the bad one.
        if (position == null && chosen.deliveredMessages() > 1) {
            throw refusal("a handler has seen " + chosen.deliveredMessages() + " messages of slot " + first.slot()
                    + " without committing, so the first may be a good one; to drop it anyway, give --slot "
                    + first.slot() + " --position " + first.position());
        }
        return first;
    }

    private static Failure refusal(String why) {
        return new Failure("nothing was skipped: " + why);
    }
}
