package io.pigeonhole.cli.mailbox;

import io.pigeonhole.Mailbox;
import io.pigeonhole.cli.console.Failure;
import io.pigeonhole.cli.console.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A fresh, private directory beside the named mailboxes, and so in shared memory. Closing deletes it. */
public record ScratchDirectory(Path path) implements AutoCloseable {
    public static ScratchDirectory create(String purpose) {
        try {
            return new ScratchDirectory(Files.createTempDirectory(Mailbox.defaultDirectory(), "." + purpose + "-"));
        } catch (IOException e) {
            throw Failure.cannot("create a temporary directory", e);
        }
    }

    /** Links are removed, and never followed. A failure is only reported, so that it cannot hide the outcome. */
    @Override
    public void close() {
        if (Files.exists(path)) {
            try (Stream<Path> tree = Files.walk(path)) {
                for (Path each : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(each);
                }
            } catch (IOException | UncheckedIOException e) {
                Output.note("cannot delete " + path + ": " + e);
            }
        }
    }
}
