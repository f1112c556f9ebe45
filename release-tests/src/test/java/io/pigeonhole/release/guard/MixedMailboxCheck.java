package io.pigeonhole.release.guard;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.MailboxStatus;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.testing.Await;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Released and current processes on one mailbox. Each test runs twice, with the versions swapped. */
class MixedMailboxCheck extends PeerFixture {
    @ParameterizedTest
    @EnumSource
    void mixedSizesArriveInOrderThroughWraps(Version version) {
        Peer sender = start(version, "sender gateway");
        Peer receiver = start(version.other(), "receiver");
        sender.begin("send 0 10000");
        assertEquals(numbers(0, 10000), receiver.call("receive 10000"));
        sender.reply();
        sender.call("await-handled");
        sender.call("close-sender");
        assertEquals("", receiver.call("receive-until CLOSED:gateway"));
    }

    @Test
    void aReleasedReceiverReadsBatchesAsOrdinaryMessages() {
        Peer receiver = start(Version.RELEASED, "receiver");
        start(Version.CURRENT, "sender gateway").begin("send-batches 0 5000");
        assertEquals(numbers(0, 5000), receiver.call("receive 5000"));
    }

    @Test
    void countsAreUnknownWhileAReleasedPeerWouldKeepThem() {
        Peer sender = start(Version.CURRENT, "sender gateway", "send 0 2");
        start(Version.CURRENT, "receiver", "receive 2", "close-receiver");
        assertEquals(OptionalLong.of(2), firstSlot().handledMessages());

        sender.call("send 2 5");
        start(Version.RELEASED, "receiver", "receive 3", "close-receiver");
        assertEquals(OptionalLong.empty(), firstSlot().handledMessages());
        assertEquals(OptionalLong.of(0), firstSlot().refusals());

        sender.call("close-sender");
        start(Version.RELEASED, "sender gateway", "send 5 6");
        start(Version.CURRENT, "receiver", "receive 1");
        assertEquals(OptionalLong.of(3), firstSlot().handledMessages());
        assertEquals(OptionalLong.empty(), firstSlot().refusals());
    }

    private SlotStatus firstSlot() {
        return MailboxStatus.of(directory.resolve("mailbox")).slots().get(0);
    }

    @Test
    void aReleasedSenderErasesTheBatchThatItsPredecessorDiedIn() {
        start(Version.CURRENT, "sender gateway", "send-batches 0 2", "scribble-batch")
                .kill();
        Peer successor = start(Version.RELEASED, "sender gateway");
        Peer receiver = start(Version.RELEASED, "receiver");
        assertEquals(numbers(0, 2), receiver.call("receive 2"));
        for (int number = 2; number < 40; number++) { // singly, so that the receiver looks behind each
            successor.call("send " + number + " " + (number + 1));
            assertEquals(numbers(number, number + 1), receiver.call("receive 1"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void sendersOfBothVersionsShareAReceiver(Version version) {
        Peer receiver = start(version, "receiver");
        Peer released = start(Version.RELEASED, "sender released");
        Peer current = start(Version.CURRENT, "sender current");
        released.begin("send 0 2000");
        current.begin("send 2000 4000");
        String received = receiver.call("receive 4000");
        assertEquals(numbers(0, 2000), only(received, number -> number < 2000));
        assertEquals(numbers(2000, 4000), only(received, number -> number >= 2000));
    }

    @ParameterizedTest
    @EnumSource
    void aKilledSendersNameGoesOnInTheOtherVersion(Version version) {
        Peer first = start(version, "sender gateway", "send 0 4", "scribble");
        Peer second = start(version.other());
        assertTrue(second.refusal("sender gateway").contains("gateway"));
        first.kill();
        second.call("sender gateway");
        second.begin("send 4 500");
        assertEquals(numbers(0, 500), start(version, "receiver").call("receive 500"));
    }

    @ParameterizedTest
    @EnumSource
    void aSenderKilledInMidStreamLeavesWholeMessages(Version version) {
        Peer receiver = start(version.other(), "receiver");
        Peer sender = start(version, "sender gateway");
        sender.begin("send 0 16000000");
        assertEquals(numbers(0, 500), receiver.call("receive 500"));
        receiver.begin("receive-until DIED:gateway");
        sender.kill();
        String rest = receiver.reply();
        int end = 500 + (rest.isEmpty() ? 0 : rest.split(" ", -1).length);
        assertEquals(numbers(500, end), rest);

        start(version.other(), "sender gateway").begin("send 0 500");
        assertEquals(numbers(0, 500), receiver.call("receive 500"));
    }

    @ParameterizedTest
    @EnumSource
    void aStandbyTakesOverFromAKilledReceiver(Version version) {
        Peer first = start(version, "receiver");
        Peer standby = start(version.other());
        Peer sender = start(version, "sender gateway");
        standby.refusal("receiver");
        standby.begin("standby");
        sender.begin("send 0 1000");
        assertEquals(numbers(0, 300), first.call("receive 300"));
        assertEquals("300", first.call("stall"));
        first.kill();
        standby.reply();
        assertEquals("300r " + numbers(301, 1000), standby.call("receive 700"));
        sender.reply();
        sender.call("await-handled");
    }

    @ParameterizedTest
    @EnumSource
    void aStandbyTakesOverFromAClosedReceiver(Version version) {
        Peer first = start(version, "receiver");
        Peer standby = start(version.other());
        Peer sender = start(version.other(), "sender gateway");
        assertEquals("true", sender.call("has-receiver"));
        standby.begin("standby");
        sender.begin("send 0 1000");
        assertEquals(numbers(0, 300), first.call("receive 300"));
        first.call("close-receiver");
        standby.reply();
        assertEquals(numbers(300, 1000), standby.call("receive 700"));
        sender.reply();
        standby.kill();
        assertEquals("false", sender.call("has-receiver"));
    }

    @ParameterizedTest
    @EnumSource
    void aSenderWakesASleepingReceiverAndItsSuccessor(Version version) {
        Peer sender = start(version, "sender gateway");
        int number = 0;
        for (int receivers = 0; receivers < 2; receivers++) {
            Peer receiver = start(version.other(), "receiver");
            for (int round = 0; round < 20; round++, number++) {
                receiver.begin("sleep");
                Await.until(
                        "the receiver sleeps",
                        () -> sender.call("receiver-state").equals("ASLEEP"));
                sender.call("send " + number + " " + (number + 1));
                assertEquals(numbers(number, number + 1), receiver.reply());
            }
            receiver.kill();
        }
    }

    private static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).collect(joining(" "));
    }

    private static String only(String numbers, IntPredicate wanted) {
        return Stream.of(numbers.split(" "))
                .filter(number -> wanted.test(Integer.parseInt(number)))
                .collect(joining(" "));
    }
}
