package io.pigeonhole.cli.mailbox;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.SlotStatus.SenderState;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.cli.kinds.Trend;
import io.pigeonhole.internal.monitor.Metric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A mailbox's status as text and as JSON, with each slot's rates if there was an earlier report. */
public final class StatusReport implements Report {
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

    private static String word(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<String> lines(Trend trend) {
        List<String> lines = new ArrayList<>();
        lines.add("mailbox   " + Text.escape(status.path().toString())
                + (status.isFromEarlierBoot() ? " (from before a reboot: it will start empty)" : ""));
        lines.add("receiver  " + word(status.receiverState()) + receiverPid()
                + trend.remarks(Trend.WHOLE, status.standbys()));
        lines.add(
                "slots     " + status.slots().size() + " of " + status.options().senders() + " used, "
                        + Quantities.bytes(status.options().slotBytes()) + " each");
        lines.add("unread    " + Text.count(status.unreadMessages(), "message") + ", "
                + Quantities.bytes((double) status.unreadBytes()));
        if (!status.slots().isEmpty()) {
            lines.add("");
            lines.addAll(slotLines(trend));
        }
        return lines;
    }

    @Override
    public List<Object> row() {
        List<SlotStatus> slots = status.slots();
        long broken = slots.stream().filter(slot -> !slot.isInService()).count();
        String remark = broken == 0 ? "" : Text.count(broken, "slot") + " out of service";
        return List.of(
                Text.escape(name()),
                word(status.receiverState()),
                slots.stream()
                        .filter(slot -> slot.senderState() == SenderState.ALIVE)
                        .count(),
                slots.size() + "/" + status.options().senders(),
                status.unreadMessages(),
                status.unreadBytes(),
                status.isFromEarlierBoot() ? "from before a reboot" : remark);
    }

    public List<String> slotLines() {
        return slotLines(Trend.NONE);
    }

    private List<String> slotLines(Trend trend) {
        List<String> headings = new ArrayList<>(List.of(">SLOT", "NAME", ">PID", "SENDER", ">UNREAD", ">BYTES"));
        if (earlier != null) {
            headings.addAll(List.of(">SENT/S", ">HANDLED/S"));
        }
        headings.add("FILL");
        if (trend.hasRates()) {
            headings.addAll(List.of(">MESSAGES/S", ">REFUSALS/S"));
        }
        headings.add("");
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
            row.add(bar(slot));
            if (trend.hasRates()) {
                row.add(trend.rate(Metric.SLOT_HANDLED, slot.slot()));
                row.add(trend.rate(Metric.SLOT_REFUSALS, slot.slot()));
            }
            row.add(Trend.asCell(remark(slot) + Trend.standbys(slot.standbys())));
            table.add(row);
        }
        return table.lines();
    }

    @Override
    public void writeJson(JsonGenerator json, Trend trend) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name());
        json.writeStringField("path", status.path().toString());
        json.writeNumberField("senders", status.options().senders());
        json.writeNumberField("slotBytes", status.options().slotBytes());
        json.writeBooleanField("fromEarlierBoot", status.isFromEarlierBoot());
        json.writeObjectFieldStart("receiver");
        json.writeStringField("state", word(status.receiverState()));
        json.writeNumberField("pid", status.receiverPid());
        json.writeNumberField("standbys", status.standbys());
        trend.writeStalled(json, Trend.WHOLE);
        json.writeEndObject();
        json.writeNumberField("unreadMessages", status.unreadMessages());
        json.writeNumberField("unreadBytes", status.unreadBytes());
        json.writeArrayFieldStart("slots");
        for (SlotStatus slot : status.slots()) {
            writeJson(slot, json, trend);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeJson(SlotStatus slot, JsonGenerator json, Trend trend) throws IOException {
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
        json.writeNumberField("standbys", slot.standbys());
        writeCount(json, "handledMessages", slot.handledMessages());
        writeCount(json, "refusals", slot.refusals());
        trend.writeRate(json, "handledMessagesPerSecond", Metric.SLOT_HANDLED, slot.slot());
        trend.writeRate(json, "refusalsPerSecond", Metric.SLOT_REFUSALS, slot.slot());
        json.writeEndObject();
    }

    private static void writeCount(JsonGenerator json, String field, OptionalLong count) throws IOException {
        if (count.isPresent()) {
            json.writeNumberField(field, count.getAsLong());
        } else {
            json.writeNullField(field);
        }
    }

    private String name() {
        return String.valueOf(status.path().normalize().getFileName());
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
