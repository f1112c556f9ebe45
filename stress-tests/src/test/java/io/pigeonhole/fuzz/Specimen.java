package io.pigeonhole.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Region;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A mailbox with a history, to be damaged and restored. Slot 0 has had many senders, has wrapped, and holds unread
 * messages and padding. Slot 1 holds the witness's messages, slot 2 an unnamed sender's, and slot 3 is not allocated.
 */
final class Specimen {
    static final Geometry GEOMETRY = new Geometry(4, 4096);
    static final String TARGET = "target";
    static final String WITNESS = "a witness, whose slot is never damaged";
    static final List<String> TESTIMONY = List.of("one", "two", "three");

    final Path directory;
    final Path slots;
    private final byte[] pristine;

    Specimen(Path directory) throws IOException {
        this.directory = directory;
        this.slots = directory.resolve("slots");
        MailboxOptions options =
                MailboxOptions.defaults().withSenders(GEOMETRY.senders()).withSlotBytes(GEOMETRY.slotBytes());
        try (Mailbox mailbox = Mailbox.open(directory, options)) {
            try (Receiver receiver = mailbox.receiver()) {
                for (int i = 0; i < 18; i++) {
                    try (Sender sender = mailbox.sender(TARGET)) {
                        sender.send(new byte[400]);
                    }
                    receiver.poll(message -> {});
                }
            }
            for (int length : new int[] {0, 300, 56, 57}) {
                try (Sender sender = mailbox.sender(TARGET)) {
                    sender.send(new byte[length]);
                    sender.tryClaim(1, 100).commit(8);
                }
            }
            try (Sender witness = mailbox.sender(WITNESS);
                    Sender unnamed = mailbox.sender()) {
                TESTIMONY.forEach(text -> witness.send(text.getBytes(UTF_8)));
                unnamed.send(new byte[100]);
            }
        }
        pristine = Files.readAllBytes(slots);
    }

    /** Puts every byte back, and maps the whole file. */
    Region restore() throws IOException {
        try (FileChannel channel = FileChannel.open(slots, READ, WRITE)) {
            return new Region(channel.map(FileChannel.MapMode.READ_WRITE, 0, pristine.length)
                    .put(ByteBuffer.wrap(pristine)));
        }
    }
}
