package io.pigeonhole.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.layout.Geometry;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The directory of one run: a mailbox, and a journal in which the victim notes how far it has come. */
record Stage(Path directory) {
    static final Geometry GEOMETRY = new Geometry(4, 4096);

    Path mailbox() {
        return directory.resolve("mailbox");
    }

    Mailbox open() {
        return Mailbox.open(
                mailbox(),
                MailboxOptions.defaults().withSenders(GEOMETRY.senders()).withSlotBytes(GEOMETRY.slotBytes()));
    }

    /** A step like any other, so a victim is also halted inside its handler and between its calls. */
    void note(String line) {
        try (OutputStream out = new FileOutputStream(journal().toFile(), true)) {
            out.write((line + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> notes() {
        try {
            return Files.exists(journal()) ? Files.readAllLines(journal()) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path journal() {
        return directory.resolve("journal");
    }
}
