package io.pigeonhole.cli.mailbox;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.MailboxException;
import io.pigeonhole.cli.call.ServiceKind;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Kind;
import io.pigeonhole.cli.kinds.Report;
import io.pigeonhole.cli.kinds.Trend;
import io.pigeonhole.cli.topic.TopicKind;
import io.pigeonhole.cli.window.WindowKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The services, topics and windows, as {@code list}, {@code stat} and {@code rm} meet them. */
final class OtherKinds {
    private static final List<Kind> ALL = List.of(new ServiceKind(), new TopicKind(), new WindowKind());

    /** A directory with its report, or with the reason why it has none. */
    private record Entry(Kind kind, Path path, @Nullable Report report, String error) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Looks at those of the paths that are of these kinds. */
    OtherKinds(List<Path> paths) {
        for (Path path : paths) {
            of(path).ifPresent(kind -> entries.add(entry(kind, path)));
        }
    }

    /** A directory that cannot be read has no kind here, and is reported as a mailbox is. */
    static Optional<Kind> of(Path path) {
        try {
            return ALL.stream().filter(kind -> kind.isAt(path)).findFirst();
        } catch (MailboxException e) {
            return Optional.empty();
        }
    }

    static void writeError(Path path, String error, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", String.valueOf(path.getFileName()));
        json.writeStringField("path", path.toString());
        json.writeStringField("error", error);
        json.writeEndObject();
    }

    List<Table> tables() {
        List<Table> tables = new ArrayList<>();
        for (Kind kind : ALL) {
            List<Entry> found =
                    entries.stream().filter(entry -> entry.kind.equals(kind)).toList();
            if (!found.isEmpty()) {
                Table table = new Table(kind.headings());
                found.forEach(entry -> table.add(row(entry)));
                tables.add(table);
            }
        }
        return tables;
    }

    void writeJson(JsonGenerator json) throws IOException {
        for (Entry entry : entries) {
            if (entry.report == null) {
                writeError(entry.path, entry.error, json);
            } else {
                entry.report.writeJson(json, Trend.NONE);
            }
        }
    }

    private static Entry entry(Kind kind, Path path) {
        try {
            return new Entry(kind, path, kind.look(path), "");
        } catch (MailboxException e) {
            return new Entry(kind, path, null, Failure.of(e).line());
        }
    }

    private static List<Object> row(Entry entry) {
        if (entry.report != null) {
            return entry.report.row();
        }
        List<Object> row =
                new ArrayList<>(Collections.nCopies(entry.kind.headings().size(), "-"));
        row.set(0, Text.escape(String.valueOf(entry.path.getFileName())));
        row.set(row.size() - 1, Text.oneLine(entry.error));
        return row;
    }
}
