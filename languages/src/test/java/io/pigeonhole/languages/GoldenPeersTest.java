package io.pigeonhole.languages;

import static io.pigeonhole.languages.Peer.message;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each language opens the files that format version 1 wrote. The module release-tests says what they hold. */
class GoldenPeersTest extends PeerFixture {
    private static final Path GOLDEN = Path.of("../release-tests/src/test/resources/format-1");
    private static final int BOOT_ID = 48;
    private static final int FILE_INODE = 64;

    @ParameterizedTest
    @EnumSource
    void theMailbox(Language language) throws IOException {
        copyIntoThisBoot("mailbox", "slots");
        Peer sender = peer(language).run("mailbox", temp, 0, 0).run("sender", "gâteway");
        assertEquals("3 4096", sender.ask("sizes"));
        assertEquals(5888, sender.write(7, 9));
        List<String> messages =
                peer(language).run("mailbox", temp, 0, 0).run("receiver", 0).read(6);
        assertEquals(
                List.of(
                        message("gâteway", 3328, 1, 0) + " repeat",
                        message("gâteway", 3392, 16777215, 56),
                        message("gâteway", 5184, 3, 1024),
                        message("gâteway", 5824, 4, 57),
                        message("gâteway", 5888, 7, 9)),
                messages.stream().filter(text -> text.startsWith("gâteway")).toList());
        assertEquals(
                List.of(message("", 128, 5, 100)),
                messages.stream().filter(text -> text.startsWith("@")).toList());
    }

    @ParameterizedTest
    @EnumSource
    void theService(Language language) throws IOException {
        copyIntoThisBoot("service", "cells");
        Peer responder = peer(language).run("service", temp, 0, 0).run("responder", 0);
        assertEquals("4 300", responder.ask("sizes"));
        assertEquals(List.of(message("", 2, 7, 100)), responder.read(1));
        assertEquals(List.of(), responder.poll());
        assertEquals(0x2300000700000065L, lastWordOfCell(0));
        assertEquals(0x15FFFFFF00000000L, lastWordOfCell(1));
        assertEquals(0x1200000300000005L, lastWordOfCell(2));

        peer(language).run("service", temp, 0, 0).run("caller").run("start", 9, 2);
        assertEquals(0x3100000900000002L, lastWordOfCell(0));
    }

    @ParameterizedTest
    @EnumSource
    void theTopic(Language language) throws IOException {
        copyIntoThisBoot("topic", "ring");
        Peer peer = peer(language).run("topic", temp, 0, 0, 0, 0);
        assertEquals("2 4096 3 500", peer.ask("sizes"));
        assertEquals(
                List.of(message("", 10, 1, 0) + " repeat", message("", 11, 1, 500), message("", 12, 2, 57)),
                peer.run("subscriber", "lossless", "next", "äudit").read(3));
        assertEquals(
                Set.of(message("", 9, 0, 400), message("", 11, 1, 500), message("", 12, 2, 57)),
                Set.copyOf(reopen(peer).run("subscriber", "latest", "next").read(3)));
        assertEquals(13, reopen(peer).run("publisher", 0).write(0, 0));
        List<String> kept = reopen(peer).run("subscriber", "lossless", "oldest").poll();
        assertEquals(
                List.of(message("", 11, 1, 500), message("", 12, 2, 57), message("", 13, 0, 0)),
                kept.subList(kept.size() - 3, kept.size()));
    }

    private Peer reopen(Peer peer) {
        return peer.run("close").run("topic", temp, 0, 0, 0, 0);
    }

    private long lastWordOfCell(int cell) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(temp.resolve("cells")))
                .order(LITTLE_ENDIAN)
                .getLong((3 + cell) * 4096 - 8);
    }

    /** A file of another boot opens empty, and a copy must not chance upon its original's inode number. */
    private void copyIntoThisBoot(String kind, String file) throws IOException {
        UUID boot = UUID.fromString(
                Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
        byte[] bytes = Files.readAllBytes(GOLDEN.resolve(kind).resolve(file));
        ByteBuffer.wrap(bytes)
                .order(LITTLE_ENDIAN)
                .putLong(BOOT_ID, boot.getMostSignificantBits())
                .putLong(BOOT_ID + Long.BYTES, boot.getLeastSignificantBits())
                .putLong(FILE_INODE, 0);
        Files.write(temp.resolve(file), bytes);
        Files.copy(GOLDEN.resolve(kind).resolve("locks"), temp.resolve("locks"));
    }
}
