package io.pigeonhole.cli.window;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.cli.console.Quantities;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.cli.kinds.Trend;
import io.pigeonhole.window.WindowStatus;
import java.io.IOException;
import java.util.List;

/** A window's status as text and as JSON. */
record WindowReport(WindowStatus status) implements Report {
    @Override
    public List<String> lines(Trend trend) {
        return List.of(
                "window  " + Text.escape(status.path().toString()),
                "owner   " + owner(),
                "size    " + Quantities.bytes((double) status.byteSize()));
    }

    @Override
    public List<Object> row() {
        return List.of(Text.escape(name()), owner(), status.byteSize(), "");
    }

    @Override
    public void writeJson(JsonGenerator json, Trend trend) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", name());
        json.writeStringField("path", status.path().toString());
        json.writeStringField("kind", "window");
        json.writeNumberField("byteSize", status.byteSize());
        json.writeObjectFieldStart("owner");
        json.writeStringField("state", owner());
        json.writeEndObject();
        json.writeEndObject();
    }

    private String name() {
        return String.valueOf(status.path().getFileName());
    }

    private String owner() {
        return status.hasOwner() ? "alive" : "absent";
    }
}
