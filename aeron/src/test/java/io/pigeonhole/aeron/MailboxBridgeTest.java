package io.pigeonhole.aeron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxOptions;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MailboxBridgeTest extends BridgeFixture {
    private static final MailboxOptions DEFAULT = MailboxOptions.defaults();
    private static final MailboxOptions SMALL = DEFAULT.withSlotBytes(4096);

    private Mailbox near;
    private Mailbox far;
    private Bridge out;
    private Bridge in;

    @Test
    void tagsNamesAndEverySizeSurviveInOrder() {
        start(DEFAULT.withSlotBytes(32 << 20), DEFAULT.withSlotBytes(32 << 20));
        Receiver receiver = far.receiver();
        Random random = new Random(1);
        for (Sender sender : List.of(near.sender("é😀".repeat(16)), near.sender())) {
            List<String> sent = new ArrayList<>();
            int largest = sender.name().isEmpty() ? 9 : 5 << 20;
            for (int length : new int[] {0, 1, 1300, 1344, 1408, 70_000, largest, 3}) {
                byte[] payload = new byte[length];
                random.nextBytes(payload);
                int tag = random.nextInt(Sender.MAX_TAG);
                sender.trySend(tag, payload, 0, length);
                sent.add(sender.name() + " " + tag + " " + Arrays.hashCode(payload));
            }
            List<String> got = new ArrayList<>();
            pollUntil("all arrive", () -> {
                receiver.poll(m -> got.add(m.senderName() + " " + m.tag() + " " + Arrays.hashCode(m.toByteArray())));
                return got.size() >= sent.size();
            });
            assertEquals(sent, got);
        }
    }

    @Test
    void aFullFarMailboxHoldsTheSenderAndRestartsRepeatNothing() {
        start(DEFAULT, SMALL);
        Sender sender = near.sender("gateway");
        List<String> sent = new ArrayList<>();
        long last = 0;
        while (sent.size() < 500) {
            sent.add("order " + sent.size());
            last = sender.send(bytes(sent.get(sent.size() - 1)));
        }
        pollUntil("some are acknowledged", () -> out.carried() > 0);
        assertFalse(sender.isHandled(last));

        out.close();
        out = keep(Bridge.from(near, nearOptions));
        List<String> got = receive(100);
        in.close();
        in = keep(Bridge.into(far, farOptions));
        got.addAll(receive(sent.size() - got.size()));
        assertEquals(sent, got);
        long position = last;
        pollUntil("the sender hears", () -> sender.isHandled(position));
        assertEquals(0, MailboxStatus.of(far.path()).unreadMessages());
    }

    @Test
    void aMessageThatTheFarSideCannotHoldIsNamedAndStaysFirst() {
        start(DEFAULT, SMALL);
        Sender sender = near.sender("gateway");
        long fits = sender.send(new byte[1024]);
        long large = sender.send(new byte[1025]);
        assertSays("position " + large + " from the sender \"gateway\"", () -> pollUntil("it fails", () -> false));
        assertTrue(sender.isHandled(fits));
        assertFalse(sender.isHandled(large));
    }

    @Test
    void soIsOneThatWasOnItsWayWhenTheFarSideShrank() {
        start(DEFAULT, DEFAULT);
        pollUntil("the ends meet", out::isConnected);
        in.close();
        near.sender().send(new byte[1025]);
        out.poll();
        keep(Bridge.into(keep(Mailbox.open(directory.resolve("small"), SMALL)), farOptions));
        assertSays("has 1025 bytes", () -> pollUntil("it fails", () -> false));
    }

    @Test
    void andOneThatWasOnItsWayBehindOneThatFits() {
        start(DEFAULT, DEFAULT);
        pollUntil("the ends meet", out::isConnected);
        in.close();
        Sender sender = near.sender();
        sender.send(bytes("a"));
        sender.send(new byte[1025]);
        out.poll();
        far = keep(Mailbox.open(directory.resolve("small"), SMALL));
        keep(Bridge.into(far, farOptions));
        assertSays("has 1025 bytes", () -> pollUntil("it fails", () -> false));
        assertEquals(1, MailboxStatus.of(far.path()).unreadMessages());
    }

    @Test
    void moreNamesThanFarSlotsTakeTurns() {
        start(DEFAULT, DEFAULT.withSenders(2));
        List<String> names = List.of("a", "b", "c", "d", "e");
        names.forEach(name -> near.sender(name).send(bytes(name)));
        assertEquals(names, receive(5).stream().sorted().toList());
    }

    @Test
    void aNameThatIsTakenIsAnObstacleUntilItIsFree() {
        start(DEFAULT, DEFAULT);
        Sender rival = far.sender("gateway");
        near.sender("gateway").send(bytes("a"));
        pollUntil("the end says why it waits", () -> in.obstacle().contains("gateway"));
        rival.close();
        assertEquals(List.of("a"), receive(1));
        assertEquals("", in.obstacle());
    }

    @Test
    void anUnnamedSenderDoesNotOvertakeItselfAfterARestart() {
        start(DEFAULT, DEFAULT);
        Sender sender = near.sender();
        sender.send(bytes("a"));
        pollUntil("the first arrives", () -> in.carried() == 1);
        in.close();
        in = keep(Bridge.into(far, farOptions));
        sender.send(bytes("b"));
        pollUntil("the second waits", () -> in.obstacle().contains("unnamed"));
        assertEquals(List.of("a", "b"), receive(2));
    }

    @Test
    void bothEndsCanUseADriverThatIsRunning() {
        Path aeron = directory.resolve("aeron");
        keep(MediaDriver.launch(new MediaDriver.Context()
                .aeronDirectoryName(aeron.toString())
                .ipcTermBufferLength(64 << 10)
                .threadingMode(ThreadingMode.SHARED)));
        BridgeOptions options =
                BridgeOptions.of("aeron:ipc", "aeron:ipc").withDriver(aeron).withStream(5);
        near = keep(Mailbox.open(directory.resolve("near")));
        far = keep(Mailbox.open(directory.resolve("far")));
        keep(Bridge.from(near, options));
        keep(Bridge.into(far, options));
        near.sender().send(bytes("a"));
        assertEquals(List.of("a"), receive(1));
    }

    @Test
    void anAddressThatIsTakenIsAnErrorThatLeavesNothingHeld() {
        start(DEFAULT, DEFAULT);
        assertThrows(MailboxBusyException.class, () -> Bridge.into(far, farOptions));
        Mailbox third = keep(Mailbox.open(directory.resolve("third")));
        assertSays(farAddress, () -> Bridge.from(third, farOptions));
        third.receiver().close();
        out.close();
        in.close();
        assertEquals(
                List.of("far", "near", "third"),
                Arrays.stream(directory.toFile().list()).sorted().toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "7400", ":7400", "localhost", "localhost:0", "localhost:65536", "a|b=c:1", "aeron:tcp"})
    void whatIsNoAddressIsRefused(String address) {
        assertThrows(IllegalArgumentException.class, () -> BridgeOptions.of(address, farAddress));
    }

    private void start(MailboxOptions nearSizes, MailboxOptions farSizes) {
        near = keep(Mailbox.open(directory.resolve("near"), nearSizes));
        far = keep(Mailbox.open(directory.resolve("far"), farSizes));
        out = keep(Bridge.from(near, nearOptions));
        in = keep(Bridge.into(far, farOptions));
    }

    private List<String> receive(int count) {
        List<String> got = new ArrayList<>();
        try (Receiver receiver = far.receiver()) {
            pollUntil(count + " arrive", () -> {
                receiver.poll(message -> got.add(text(message)), count - got.size());
                return got.size() == count;
            });
        }
        return got;
    }

    private static void assertSays(String words, Runnable action) {
        String message = assertThrows(MailboxException.class, action::run).getMessage();
        assertTrue(message.contains(words), message);
    }
}
