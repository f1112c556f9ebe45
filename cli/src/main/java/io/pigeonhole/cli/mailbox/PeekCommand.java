package io.pigeonhole.cli.mailbox;

import io.pigeonhole.MailboxStatus;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.UnreadMessage;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.HexDump;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "peek",
        description = {
            "Show unread messages without consuming them.",
            "A * after the position marks one that a handler has already seen."
        },
        footer = {
            "  pigeonhole peek orders",
            "  pigeonhole peek orders --hex",
            "  pigeonhole peek orders --json | jq .text",
            "  pigeonhole peek orders --slot 2 --count 1 --raw > first.bin"
        })
public final class PeekCommand implements Runnable {
    static final int PREVIEW_BYTES = 256;

    private static final String ROW = "%4s  %-16s  %12s%s %8s  %7s  %s";

    @Mixin
    private final MailboxArgument box = new MailboxArgument();

    @Option(names = "--slot", paramLabel = "N", description = "Show this slot's messages alone.")
    private @Nullable Long slot;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Show at most this many messages.")
    private long count = Long.MAX_VALUE;

    @Option(
            names = "--max-bytes",
            paramLabel = "SIZE",
            converter = Quantities.Size.class,
            description = "Show this much of each payload (default: 256, or all with --json and --raw).")
    private @Nullable Long maxBytes;

    @Option(names = "--json", description = "Write one line of JSON for each message.")
    private boolean json;

    @Option(names = "--raw", description = "Write the payloads alone, as bytes.")
    private boolean raw;

    @Option(names = "--hex", description = "Show each payload in hexadecimal, below its row.")
    private boolean hex;

    private boolean headed;

    /** The slots that a --slot option selects. */
    static List<SlotStatus> select(MailboxStatus status, @Nullable Long slot) {
        if (slot == null) {
            return status.slots();
        }
        long number = Quantities.within("--slot", slot, 0, status.options().senders() - 1L);
        return status.slots().stream().filter(each -> each.slot() == number).toList();
    }

    /** The payload as text, with a mark if it was cut. */
    static String preview(UnreadMessage message) {
        return Text.escape(message.toByteArray()) + cutMark(message);
    }

    private static String cutMark(UnreadMessage message) {
        int cut = message.length() - message.toByteArray().length;
        return cut == 0 ? "" : "... (" + Text.count(cut, "more byte") + ")";
    }

    @Override
    public void run() {
        if ((json && raw) || (hex && (json || raw))) {
            throw Failure.usage("--hex, --json and --raw are different formats; choose one");
        }
        Quantities.within("--count", count, 0, Long.MAX_VALUE);
        int usual = json || raw ? Integer.MAX_VALUE : PREVIEW_BYTES;
        int bytes = maxBytes == null ? usual : (int) Math.min(maxBytes, Integer.MAX_VALUE);
        try (Output out = new Output()) {
            select(box.status(), slot).stream()
                    .flatMap(each -> each.peek(bytes))
                    .limit(count)
                    .forEachOrdered(message -> show(message, out));
        }
    }

    private void show(UnreadMessage message, Output out) {
        if (raw) {
            out.write(message.toByteArray());
        } else if (json) {
            out.json(new MessageJson(message));
        } else {
            if (!headed) {
                headed = true;
                out.line(Text.format(ROW, "SLOT", "NAME", "POSITION", " ", "TAG", "BYTES", "PAYLOAD"));
            }
            out.line(Text.format(
                    ROW,
                    message.slot(),
                    Text.name(message.senderName()),
                    message.position(),
                    message.wasDelivered() ? "*" : " ",
                    message.tag(),
                    message.length(),
                    hex ? cutMark(message) : preview(message)));
            if (hex) {
                HexDump.write(message.toByteArray(), "      ", out);
            }
        }
    }
}
