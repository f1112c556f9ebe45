package io.pigeonhole.cli;

import io.pigeonhole.Mailbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A fresh, private directory beside the named mailboxes, and so in shared memory. Closing deletes it. */
record Scratch(Path path) implements AutoCloseable {
    static Scratch create(String purpose) {
        try {
            return new Scratch(Files.createTempDirectory(Mailbox.defaultDirectory(), "." + purpose + "-"));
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
