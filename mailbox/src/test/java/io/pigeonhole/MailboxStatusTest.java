package io.pigeonhole;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxStatus.ReceiverState;
import io.pigeonhole.SlotStatus.SenderState;
import io.pigeonhole.internal.directory.DataFile;
import io.pigeonhole.internal.mailbox.MailboxDirectory;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.SlotState;
import io.pigeonhole.testing.Await;
import io.pigeonhole.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MailboxStatusTest {
    private static final int SLOT_BYTES = 4096;
    private static final int WHOLE = Integer.MAX_VALUE;
    private static final MailboxOptions SMALL =
            MailboxOptions.defaults().withSenders(4).withSlotBytes(SLOT_BYTES);

    @TempDir
    Path temp;

    private Path box;

    @BeforeEach
    void nameTheMailbox() {
        box = temp.resolve("box");
    }

    @Test
    void countsAndCopiesMessagesButNotPaddingOrOpenClaims() {
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender sender = mailbox.sender("gateway")) {
            long first = sender.trySend(7, "hello".getBytes(UTF_8), 0, 5);
            sender.tryClaim(1, 500).close();
            long second = sender.tryClaim(8, 500).putByte(0, (byte) '!').commit(1);
            try (Claim open = sender.tryClaim(9, 200)) {
                open.putLong(56, -1);

                SlotStatus slot = onlySlot();
                assertEquals(2, slot.unreadMessages());
                assertEquals(6, slot.unreadBytes());
                assertEquals(second, slot.sentPosition());
                assertEquals(
                        List.of("gateway " + first + " 7 5 hel", "gateway " + second + " 8 1 !"),
                        slot.peek(3)
                                .map(m -> m.senderName() + " " + m.position() + " " + m.tag() + " " + m.length() + " "
                                        + text(m))
                                .toList());
            }
        }
    }

    @Test
    void countsAFullRingAtEveryOffset() {
        Random random = new Random(1);
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender sender = mailbox.sender();
                Receiver receiver = mailbox.receiver()) {
            long unread = 0;
            for (int round = 0; round < 300; round++) {
                while (sender.trySend(0, new byte[1024], 0, random.nextInt(round % 2 == 0 ? 57 : 1025)) > 0) {
                    unread++;
                }
                assertEquals(unread, onlySlot().unreadMessages());
                assertEquals(unread, onlySlot().peek(0).count());
                assertTrue(onlySlot().isInService());
                unread -= receiver.poll(message -> {}, 1 + random.nextInt(20));
            }
        }
    }

    @Test
    void tellsLiveStoppedClosedAndDeadPeersApart() {
        leave("gone", "a");
        assertEquals(ReceiverState.ABSENT, MailboxStatus.of(box).receiverState());
        assertEquals(SenderState.CLOSED, onlySlot().senderState());
        try (Child peer = Child.java(IdlePeer.class, box)) {
            peer.awaitLine("ready");
            Await.until("it sleeps", () -> MailboxStatus.of(box).receiverState() == ReceiverState.ASLEEP);
            peer.signal("STOP");
            MailboxStatus stopped = MailboxStatus.of(box);
            assertEquals(peer.pid(), stopped.receiverPid());
            assertEquals(peer.pid(), stopped.slots().get(1).senderPid());
            assertEquals(SenderState.ALIVE, stopped.slots().get(1).senderState());

            peer.kill();
            assertEquals(ReceiverState.ABSENT, MailboxStatus.of(box).receiverState());
            assertEquals(SenderState.DEAD, MailboxStatus.of(box).slots().get(1).senderState());
        }
    }

    @Test
    void keepsTheLocksOfItsOwnProcess() {
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender unusedSender = mailbox.sender();
                Receiver unusedReceiver = mailbox.receiver()) {
            assertEquals(SenderState.ALIVE, onlySlot().senderState());
            try (Child onlooker = Child.java(Onlooker.class, box)) {
                assertEquals("AWAKE ALIVE", onlooker.awaitLine("found "));
            }
        }
        SlotStatus held = onlySlot();
        assertTrue(Mailbox.delete(box), "a status holds no lock");
        assertEquals(0, held.peek(WHOLE).count());
    }

    @Test
    void marksWhatAHandlerHasSeenAndLeavesOutWhatWasHandledOrSentSince() {
        leave("gateway", "a", "b", "c");
        try (Mailbox mailbox = Mailbox.open(box);
                Receiver receiver = mailbox.receiver()) {
            assertThrows(
                    ArithmeticException.class,
                    () -> receiver.poll(message -> {
                        throw new ArithmeticException();
                    }));
            SlotStatus slot = onlySlot();
            assertEquals(1, slot.deliveredMessages());
            assertEquals(
                    List.of(true, false, false),
                    slot.peek(0).map(UnreadMessage::wasDelivered).toList());

            Iterator<UnreadMessage> peek = slot.peek(WHOLE).iterator();
            assertEquals("a", text(peek.next()));
            receiver.poll(message -> {}, 2);
            leave("gateway", "d");
            assertEquals("c", text(peek.next()));
            assertFalse(peek.hasNext());
        }
    }

    @Test
    void findsTheLastMessageOfASenderThatDiedBeforeItStoredItsPosition() throws IOException {
        leave("gateway", "a", "b");
        state().putPositionRelease(64);

        assertEquals(List.of("a", "b"), texts(onlySlot()));
        assertTrue(onlySlot().isInService());
    }

    @Test
    void createsNothing() throws IOException {
        assertFalse(MailboxStatus.exists(box));
        assertFalse(MailboxStatus.exists(Files.createFile(temp.resolve("file"))));
        assertThrows(MailboxException.class, () -> MailboxStatus.of(box));
        assertThrows(MailboxException.class, () -> MailboxStatus.of(temp));
        assertEquals(List.of(temp.resolve("file")), entries(temp));
    }

    @Test
    void readsACopyWithoutAdoptingIt() throws IOException {
        leave("gateway", "a");
        Path copy = Files.createDirectory(temp.resolve("copy"));
        Path slots = Files.copy(box.resolve("slots"), copy.resolve("slots"));

        assertEquals(List.of("a"), texts(MailboxStatus.of(copy).slots().get(0)));
        assertEquals(List.of(slots), entries(copy));
        assertEquals(-1, Files.mismatch(box.resolve("slots"), slots));
    }

    @Test
    void refusesToCallPeersDeadWhenTheLocksAreGone() throws IOException {
        leave("gateway", "a");
        Files.delete(box.resolve("locks"));

        MailboxException e = assertThrows(MailboxException.class, () -> MailboxStatus.of(box));
        assertTrue(e.getMessage().contains("live peers cannot be seen"), e.getMessage());
    }

    @Test
    void showsAMailboxFromAnEarlierBootAsEmptyWithoutResettingIt() throws IOException {
        leave("gateway", "a");
        file().header().putBootId(new UUID(1, 2));
        byte[] before = Files.readAllBytes(box.resolve("slots"));

        assertTrue(MailboxStatus.of(box).isFromEarlierBoot());
        assertEquals(List.of(), MailboxStatus.of(box).slots());
        assertArrayEquals(before, Files.readAllBytes(box.resolve("slots")));
    }

    @Test
    void reportsDamageWithoutRecordingIt() throws IOException {
        leave("gateway", "a", "b", "c");
        for (long trailer : new long[] {-1, 0}) {
            ring().putTrailerRelease(128, trailer);

            assertFalse(onlySlot().isInService());
            assertEquals(List.of("a", "b"), texts(onlySlot()));
            assertTrue(state().isInService());
        }
    }

    @Test
    void staysWithinBoundsOverGarbage() throws IOException {
        leave("gateway", "a");
        Random random = new Random(2);
        Ring ring = ring();
        SlotState state = state();
        for (int round = 0; round < 2000; round++) {
            long start = 64L * random.nextInt(1000);
            state.putFreedRelease(mostly(start, random));
            state.putHandledRelease(mostly(start, random));
            state.putPositionRelease(mostly(start + 64L * random.nextInt(200), random));
            for (int line = 0; line < SLOT_BYTES; line += 64) { // with no free line, a naive walk goes round for ever
                long plausible = 1L << 56 | random.nextInt(round % 3 == 0 ? 1100 : 57);
                ring.putTrailerRelease(line, round % 2 == 0 ? plausible : mostly(plausible, random));
            }

            SlotStatus slot = onlySlot();
            long used = slot.sentPosition() - slot.handledPosition();
            assertTrue(used >= 0 && used <= SLOT_BYTES && slot.unreadBytes() < SLOT_BYTES, "round " + round);
            assertEquals(slot.unreadMessages(), slot.peek(WHOLE).count(), "round " + round);
        }
    }

    @Test
    void neverShowsATornMessageOrFalseDamageBesideLivePeers() {
        AtomicInteger seen = new AtomicInteger();
        try (Child peers = Child.java(BusyPeers.class, box)) {
            peers.awaitLine("ready");
            Await.until("enough messages were seen", () -> {
                for (int i = 0; i < 100; i++) {
                    SlotStatus slot = onlySlot();
                    assertTrue(slot.isInService());
                    assertTrue(slot.sentPosition() - slot.handledPosition() < SLOT_BYTES);
                    slot.peek(WHOLE).forEach(message -> {
                        assertArrayEquals(BusyPeers.payload(message.tag()), message.toByteArray());
                        seen.incrementAndGet();
                    });
                }
                return seen.get() > 30_000;
            });
            assertTrue(peers.isAlive(), () -> String.join("\n", peers.lines()));
        }
    }

    private static long mostly(long plausible, Random random) {
        return random.nextInt(8) == 0 ? random.nextLong() >> random.nextInt(64) & -64 : plausible;
    }

    private void leave(String name, String... messages) {
        try (Mailbox mailbox = Mailbox.open(box, SMALL);
                Sender sender = mailbox.sender(name)) {
            for (String message : messages) {
                sender.send(message.getBytes(UTF_8));
            }
        }
    }

    private SlotStatus onlySlot() {
        List<SlotStatus> slots = MailboxStatus.of(box).slots();
        assertEquals(1, slots.size());
        return slots.get(0);
    }

    private DataFile<Geometry> file() throws IOException {
        return new MailboxDirectory(box).read();
    }

    private SlotState state() throws IOException {
        return Geometry.slotState(file().control(), 0);
    }

    private Ring ring() throws IOException {
        return new Ring(file().mapped().map(file().geometry().slotOffset(0), SLOT_BYTES));
    }

    private static List<String> texts(SlotStatus slot) {
        return slot.peek(WHOLE).map(MailboxStatusTest::text).toList();
    }

    private static String text(UnreadMessage message) {
        return new String(message.toByteArray(), UTF_8);
    }

    private static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.toList();
        }
    }

    static final class IdlePeer {
        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]));
                    Sender unused = mailbox.sender("idle");
                    Receiver receiver = mailbox.receiver()) {
                System.out.println("ready");
                while (true) {
                    receiver.receive(message -> {}, Await.PATIENCE);
                }
            }
        }
    }

    static final class Onlooker {
        public static void main(String[] args) {
            MailboxStatus status = MailboxStatus.of(Path.of(args[0]));
            System.out.println("found " + status.receiverState() + " "
                    + status.slots().get(0).senderState());
        }
    }

    /** Keeps a slot full while it turns over as fast as it can, and dies if a message goes missing. */
    static final class BusyPeers {
        static byte[] payload(int tag) {
            byte[] payload = new byte[600 + tag % 400];
            Arrays.fill(payload, (byte) tag);
            return payload;
        }

        public static void main(String[] args) {
            try (Mailbox mailbox = Mailbox.open(Path.of(args[0]), SMALL);
                    Sender sender = mailbox.sender();
                    Receiver receiver = mailbox.receiver()) {
                System.out.println("ready");
                int[] expected = {0};
                Random random = new Random(1);
                for (int tag = 0; ; tag = (tag + 1) & Sender.MAX_TAG) {
                    byte[] payload = payload(tag);
                    while (sender.trySend(tag, payload, 0, payload.length) == Sender.FULL) {
                        receiver.poll(message -> assertEquals(expected[0]++ & Sender.MAX_TAG, message.tag()), 1);
                    }
                    // At full speed the ring laps nearly every look. A varied pace lets looks end on both sides of a
                    // lap.
                    for (int spins = random.nextInt(1 << random.nextInt(14)); spins > 0; spins--) {
                        Thread.onSpinWait();
                    }
                }
            }
        }
    }
}
