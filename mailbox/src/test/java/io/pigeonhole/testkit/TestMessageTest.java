package io.pigeonhole.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class TestMessageTest {
    private static final TestMessage ORDER = TestMessage.of(7, "buy 100".getBytes(UTF_8));

    @Test
    void aHandlerSeesWhatTheTestStated() {
        List<String> seen = new ArrayList<>();
        TestMessage marked = ORDER.withRepeat().withSenderName("gateway").withPosition(3, 640);
        assertTrue(ORDER.deliverTo(message -> seen.add(describe(message))));
        assertTrue(marked.deliverTo(message -> seen.add(describe(message))));
        assertEquals(List.of("7 buy 100 from '' at 0:1 false", "7 buy 100 from 'gateway' at 3:640 true"), seen);
        assertEquals(seen.get(1), describe(marked.toMessage()));
    }

    @Test
    void thePayloadIsCopiedAndMayBeEmpty() {
        byte[] payload = {1};
        TestMessage message = TestMessage.of(0, payload);
        payload[0] = 2;
        assertEquals(1, message.toMessage().getByte(0));
        assertEquals(0, TestMessage.of(0, new byte[0]).toMessage().length());
    }

    @Test
    void aDeferralIsReportedAndAMessageEndsWithItsHandler() {
        assertFalse(ORDER.deliverTo(Message::defer));
        List<Message> kept = new ArrayList<>();
        ORDER.deliverTo(kept::add);
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> ORDER.deliverTo(message -> {
                    kept.add(message);
                    message.getLong(0);
                }));
        assertSays(IllegalStateException.class, kept.get(0)::tag, "only inside its handler");
        assertSays(IllegalStateException.class, kept.get(1)::tag, "only inside its handler");
    }

    @Test
    void aReplyIsCapturedWithTheRequestsTag() {
        TestMessage request =
                TestMessage.of(5, 16, claim -> claim.putLong(0, 21).commit(8));
        Message reply =
                request.call((in, out) -> out.putLong(0, 2 * in.getLong(0)).commit(9));
        assertEquals(5, reply.tag());
        assertArrayEquals(new byte[] {42, 0, 0, 0, 0, 0, 0, 0, (byte) 0xAA}, reply.toByteArray());
        assertEquals(0, request.call((in, out) -> out.putLong(0, 1)).length());
    }

    @Test
    void aCallKeepsTheRulesOfARealOne() {
        assertSays(
                IllegalStateException.class,
                () -> ORDER.call((request, reply) -> {
                    reply.commit(0);
                    request.getByte(0);
                }),
                "until the reply's commit");
        assertSays(IllegalStateException.class, () -> ORDER.call((request, reply) -> request.defer()), "keep()");
        assertSays(IndexOutOfBoundsException.class, () -> ORDER.call((in, out) -> out.putLong(0, 1), 4), "4 bytes");
        List<Claim> kept = new ArrayList<>();
        ORDER.call((request, reply) -> kept.add(reply));
        assertSays(IllegalStateException.class, () -> kept.get(0).commit(0), "closed");

        RuntimeException thrown = new ArithmeticException();
        Executable failing = () -> ORDER.call((request, reply) -> {
            throw thrown;
        });
        assertSame(thrown, assertThrows(ArithmeticException.class, failing));
    }

    @Test
    void aHandlerCanPassItOnToARealMailbox(@TempDir Path directory) {
        try (Mailbox replies = Mailbox.open(directory)) {
            Sender sender = replies.sender();
            ORDER.deliverTo(sender::trySend);
            assertEquals(
                    1,
                    replies.receiver().poll(reply -> assertTrue(describe(reply).startsWith("7 buy 100"))));
        }
    }

    @Test
    void badInputNamesItsLimit() {
        assertSays(IllegalArgumentException.class, () -> TestMessage.of(-1, new byte[0]), "tag must be from 0");
        assertSays(IllegalArgumentException.class, () -> TestMessage.of(0, 8, claim -> {}), "claim.commit");
        assertSays(IllegalArgumentException.class, () -> ORDER.withSenderName("x".repeat(97)), "limit is 96");
        assertSays(IllegalArgumentException.class, () -> ORDER.withPosition(0, 0), "position 1 or more");
        assertSays(IllegalArgumentException.class, () -> ORDER.call((in, out) -> {}, -1), "not -1");
    }

    private static String describe(Message m) {
        return m.tag() + " " + new String(m.toByteArray(), UTF_8) + " from '" + m.senderName() + "' at " + m.slot()
                + ":" + m.position() + " " + m.mayBeRepeat();
    }

    private static void assertSays(Class<? extends Throwable> type, Executable call, String words) {
        String message = String.valueOf(assertThrows(type, call).getMessage());
        assertTrue(message.contains(words), message);
    }
}
