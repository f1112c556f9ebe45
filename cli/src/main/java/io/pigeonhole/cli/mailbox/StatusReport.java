package io.pigeonhole.cli.mailbox;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A mailbox's status as text and as JSON, with each slot's rates if there was an earlier report. */
public final class StatusReport {
    private static final int BAR_WIDTH = 20;

    private final MailboxStatus status;
    private final long takenAt = System.nanoTime();
    private final @Nullable Map<Integer, SlotStatus> earlier;
    private final double seconds;

    public StatusReport(MailboxStatus status) {
        this.status = status;
        this.earlier = null;
        this.seconds = 0;
    }

    public StatusReport(MailboxStatus status, StatusReport previous) {
        this.status = status;
        this.earlier = previous.status.slots().stream().collect(Collectors.toMap(SlotStatus::slot, slot -> slot));
        this.seconds = (takenAt - previous.takenAt) / 1e9;
    }

    static String word(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("mailbox   " + Text.escape(status.path().toString())
                + (status.isFromEarlierBoot() ? " (from before a reboot: it will start empty)" : ""));
        lines.add("receiver  " + word(status.receiverState()) + receiverPid());
        lines.add(
                "slots     " + status.slots().size() + " of " + status.options().senders() + " used, "
                        + Quantities.bytes(status.options().slotBytes()) + " each");
        lines.add("unread    " + Text.count(status.unreadMessages(), "message") + ", "
                + Quantities.bytes((double) status.unreadBytes()));
        if (!status.slots().isEmpty()) {
            lines.add("");
            lines.addAll(slotLines());
        }
        return lines;
    }

    public List<String> slotLines() {
        List<String> headings = new ArrayList<>(List.of(">SLOT", "NAME", ">PID", "SENDER", ">UNREAD", ">BYTES"));
        if (earlier != null) {
            headings.addAll(List.of(">SENT/S", ">HANDLED/S"));
        }
        headings.addAll(List.of("FILL", ""));
        Table table = new Table(headings);
        for (SlotStatus slot : status.slots()) {
            List<Object> row = new ArrayList<>(List.of(
                    slot.slot(),
                    Text.name(slot.senderName()),
                    slot.senderPid(),
                    word(slot.senderState()),
                    slot.unreadMessages(),
                    slot.unreadBytes()));
            if (earlier != null) {
                row.add(Quantities.bytes(rate(slot, SlotStatus::sentPosition)));
                row.add(Quantities.bytes(rate(slot, SlotStatus::handledPosition)));
            }
            row.addAll(List.of(bar(slot), remark(slot)));
            table.add(row);
        }
        return table.lines();
    }

    void writeJson(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", String.valueOf(status.path().normalize().getFileName()));
        json.writeStringField("path", status.path().toString());
        json.writeNumberField("senders", status.options().senders());
        json.writeNumberField("slotBytes", status.options().slotBytes());
        json.writeBooleanField("fromEarlierBoot", status.isFromEarlierBoot());
        json.writeObjectFieldStart("receiver");
        json.writeStringField("state", word(status.receiverState()));
        json.writeNumberField("pid", status.receiverPid());
        json.writeEndObject();
        json.writeNumberField("unreadMessages", status.unreadMessages());
        json.writeNumberField("unreadBytes", status.unreadBytes());
        json.writeArrayFieldStart("slots");
        for (SlotStatus slot : status.slots()) {
            writeJson(slot, json);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeJson(SlotStatus slot, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("slot", slot.slot());
        json.writeStringField("name", slot.senderName());
        json.writeNumberField("pid", slot.senderPid());
        json.writeStringField("state", word(slot.senderState()));
        json.writeBooleanField("inService", slot.isInService());
        json.writeNumberField("unreadMessages", slot.unreadMessages());
        json.writeNumberField("unreadBytes", slot.unreadBytes());
        json.writeNumberField("deliveredMessages", slot.deliveredMessages());
        json.writeNumberField("sentPosition", slot.sentPosition());
        json.writeNumberField("handledPosition", slot.handledPosition());
        if (earlier != null) {
            json.writeNumberField("sentBytesPerSecond", Math.round(rate(slot, SlotStatus::sentPosition)));
            json.writeNumberField("handledBytesPerSecond", Math.round(rate(slot, SlotStatus::handledPosition)));
        }
        json.writeEndObject();
    }

    private String receiverPid() {
        String label = status.receiverState() == ReceiverState.ABSENT ? " (the last had pid " : " (pid ";
        return status.receiverPid() == 0 ? "" : label + status.receiverPid() + ")";
    }

    /** Positions go back only when the mailbox has been replaced. */
    private double rate(SlotStatus slot, ToLongFunction<SlotStatus> position) {
        SlotStatus before = earlier == null ? null : earlier.get(slot.slot());
        return Math.max(0, position.applyAsLong(slot) - (before == null ? 0 : position.applyAsLong(before))) / seconds;
    }

    private String bar(SlotStatus slot) {
        double fill = (double) (slot.sentPosition() - slot.handledPosition())
                / status.options().slotBytes();
        int marks = (int) Math.ceil(fill * BAR_WIDTH);
        return Text.format("[%s%s] %3.0f%%", "#".repeat(marks), ".".repeat(BAR_WIDTH - marks), 100 * fill);
    }

    private String remark(SlotStatus slot) {
        if (!slot.isInService()) {
            return "out of service";
        }
        boolean abandoned = slot.deliveredMessages() > 0 && status.receiverState() == ReceiverState.ABSENT;
        return abandoned ? slot.deliveredMessages() + " delivered, not handled" : "";
    }
}
