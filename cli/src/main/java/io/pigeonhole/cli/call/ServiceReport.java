package io.pigeonhole.cli.call;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.call.CellStatus;
import io.pigeonhole.call.CellStatus.CallState;
import io.pigeonhole.call.ServiceStatus;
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

/** A service's status as text and as JSON. */
record ServiceReport(ServiceStatus status) implements Report {
    @Override
    public List<String> lines(Trend trend) {
        List<String> lines = new ArrayList<>();
        lines.add("service    " + Text.escape(status.path().toString())
                + (status.isFromEarlierBoot() ? " (from before a reboot: it will start afresh)" : ""));
        lines.add("responder  " + word(status.responderState()) + responderPid()
                + trend.remarks(Trend.WHOLE, status.standbys()));
        lines.add("cells      " + status.cells().size() + " of "
                + status.options().callers() + " used, for messages of up to "
                + Quantities.bytes(status.options().maxMessageBytes()));
        if (!status.cells().isEmpty()) {
            lines.add("");
            lines.addAll(cellLines(trend));
        }
        return lines;
    }

    @Override
    public List<Object> row() {
        List<CellStatus> cells = status.cells();
        return List.of(
                Text.escape(name()),
                word(status.responderState()),
                cells.stream().filter(CellStatus::isCallerAlive).count(),
                cells.size() + "/" + status.options().callers(),
                cells.stream()
                        .filter(cell -> cell.callState() != CallState.IDLE)
                        .count(),
                cells.stream().mapToLong(CellStatus::calls).sum(),
                status.isFromEarlierBoot() ? "from before a reboot" : "");
    }

    @Override
    public void writeJson(JsonGenerator json, Trend trend) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name());
        json.writeStringField("path", status.path().toString());
        json.writeStringField("kind", "service");
        json.writeNumberField("callers", status.options().callers());
        json.writeNumberField("maxMessageBytes", status.options().maxMessageBytes());
        json.writeBooleanField("fromEarlierBoot", status.isFromEarlierBoot());
        json.writeObjectFieldStart("responder");
        json.writeStringField("state", word(status.responderState()));
        json.writeNumberField("pid", status.responderPid());
        json.writeNumberField("standbys", status.standbys());
        trend.writeStalled(json, Trend.WHOLE);
        json.writeEndObject();
        json.writeArrayFieldStart("cells");
        for (CellStatus cell : status.cells()) {
            json.writeStartObject();
            json.writeNumberField("cell", cell.cell());
            json.writeNumberField("pid", cell.callerPid());
            json.writeBooleanField("alive", cell.isCallerAlive());
            json.writeStringField("call", word(cell.callState()));
            json.writeNumberField("calls", cell.calls());
            json.writeNumberField("failures", cell.failures());
            trend.writeRate(json, "callsPerSecond", Metric.CELL_CALLS, cell.cell());
            trend.writeRate(json, "failuresPerSecond", Metric.CELL_FAILURES, cell.cell());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private List<String> cellLines(Trend trend) {
        List<String> headings = new ArrayList<>(List.of(">CELL", ">PID", "CALLER", "CALL", ">CALLS", ">FAILURES"));
        if (trend.hasRates()) {
            headings.addAll(List.of(">CALLS/S", ">FAILURES/S"));
        }
        Table table = new Table(headings);
        for (CellStatus cell : status.cells()) {
            List<Object> row = new ArrayList<>(List.of(
                    cell.cell(),
                    cell.callerPid(),
                    cell.isCallerAlive() ? "alive" : "gone",
                    word(cell.callState()),
                    cell.calls(),
                    cell.failures()));
            if (trend.hasRates()) {
                row.add(trend.rate(Metric.CELL_CALLS, cell.cell()));
                row.add(trend.rate(Metric.CELL_FAILURES, cell.cell()));
            }
            table.add(row);
        }
        return table.lines();
    }

    private String name() {
        return String.valueOf(status.path().normalize().getFileName());
    }

    private String responderPid() {
        String label = status.responderState() == ReceiverState.ABSENT ? " (the last had pid " : " (pid ";
        return status.responderPid() == 0 ? "" : label + status.responderPid() + ")";
    }

    private static String word(Enum<?> state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
