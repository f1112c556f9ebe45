package io.pigeonhole.cli.mailbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.UnreadMessage;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import java.io.IOException;
import java.util.Arrays;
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
        byte[] payload = message.toByteArray();
        int cut = message.length() - payload.length;
        return Text.escape(payload) + (cut == 0 ? "" : "... (" + Text.count(cut, "more byte") + ")");
    }

    @Override
    public void run() {
        if (json && raw) {
            throw Failure.usage("--json and --raw are two different formats; choose one");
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
            out.json(generator -> writeJson(message, generator));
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
                    preview(message)));
        }
    }

    private static void writeJson(UnreadMessage message, JsonGenerator json) throws IOException {
        byte[] payload = message.toByteArray();
        String text = new String(payload, UTF_8);
        json.writeStartObject();
        json.writeNumberField("slot", message.slot());
        json.writeStringField("name", message.senderName());
        json.writeNumberField("position", message.position());
        json.writeNumberField("tag", message.tag());
        json.writeNumberField("length", message.length());
        json.writeBooleanField("delivered", message.wasDelivered());
        json.writeStringField("text", Arrays.equals(text.getBytes(UTF_8), payload) ? text : null);
        json.writeBinaryField("base64", payload);
        json.writeEndObject();
    }
}
