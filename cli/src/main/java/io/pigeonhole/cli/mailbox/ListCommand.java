package io.pigeonhole.cli.mailbox;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import io.pigeonhole.cli.console.Table;
import io.pigeonhole.cli.console.Text;
import io.pigeonhole.cli.kinds.Trend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "list",
        description = "List the mailboxes, services, topics and windows in a directory.",
        footer = {"  pigeonhole list", "  pigeonhole list /run/trading --json"})
public final class ListCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "DIRECTORY",
            description = "Where to look (default: where named mailboxes live, which PIGEONHOLE_DIR overrides).")
    private @Nullable Path directory;

    @Option(names = "--json", description = "Write a JSON array of what 'stat --json' writes.")
    private boolean json;

    @Override
    public void run() {
        Path parent = directory == null ? namesDirectory() : directory.toAbsolutePath();
        List<Path> paths = directory == null && Files.notExists(parent) ? List.of() : pathsIn(parent);
        List<Entry> entries = paths.stream().flatMap(Entry::at).toList();
        OtherKinds others = new OtherKinds(paths);
        try (Output out = new Output()) {
            if (json) {
                out.json(generator -> writeJson(entries, others, generator));
                return;
            }
            List<Table> tables = new ArrayList<>(others.tables());
            if (!entries.isEmpty()) {
                Table table = new Table(List.of("NAME", "RECEIVER", ">SENDERS", ">SLOTS", ">UNREAD", ">BYTES", ""));
                entries.forEach(entry -> table.add(entry.row()));
                tables.add(0, table);
            }
            if (tables.isEmpty()) {
                Output.note("there are no mailboxes in " + parent);
            }
            for (int i = 0; i < tables.size(); i++) {
                out.print(i == 0 ? "" : "\n");
                out.lines(tables.get(i).lines());
            }
        }
    }

    /** As {@link Mailbox#defaultDirectory}, which would create it. */
    private static Path namesDirectory() {
        return Objects.requireNonNull(Mailbox.pathOf("any").getParent());
    }

    private static List<Path> pathsIn(Path parent) {
        if (!Files.isDirectory(parent) || !Files.isReadable(parent)) {
            throw new Failure(parent + " is not a directory that you can read");
        }
        try (Stream<Path> paths = Files.list(parent)) {
            return paths.sorted().toList();
        } catch (IOException e) {
            throw Failure.cannot("list the mailboxes", e);
        }
    }

    private static void writeJson(List<Entry> entries, OtherKinds others, JsonGenerator json) throws IOException {
        json.writeStartArray();
        for (Entry entry : entries) {
            if (entry.status == null) {
                OtherKinds.writeError(entry.path, entry.error, json);
            } else {
                new StatusReport(entry.status).writeJson(json, Trend.NONE);
            }
        }
        others.writeJson(json);
        json.writeEndArray();
    }

    /** A mailbox with its status, or with the reason why it has none: one bad mailbox must not hide the others. */
    private record Entry(Path path, @Nullable MailboxStatus status, String error) {
        static Stream<Entry> at(Path path) {
            try {
                return Files.isDirectory(path) && MailboxStatus.exists(path)
                        ? Stream.of(new Entry(path, MailboxStatus.of(path), ""))
                        : Stream.empty();
            } catch (MailboxException e) {
                return Stream.of(new Entry(path, null, Failure.of(e).line()));
            }
        }

        String name() {
            return String.valueOf(path.getFileName());
        }

        List<Object> row() {
            if (status == null) {
                return List.of(Text.escape(name()), "-", "-", "-", "-", "-", Text.oneLine(error));
            }
            return new StatusReport(status).row();
        }
    }
}
