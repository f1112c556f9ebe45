package io.pigeonhole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pigeonhole.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListenerTest extends MailboxFixture {
    private final List<String> log = new ArrayList<>();
    private final MessageHandler note = message -> log.add(Texts.of(message));
    private final ReceiverOptions listening =
            ReceiverOptions.defaults().withListener(event -> log.add(event.senderName() + " " + event.kind()));

    @Test
    void eventsKeepTheirPlaceAmongTheMessagesOfEarlierSenders() {
        try (Peer peer = new Peer(box)) {
            peer.run("sender gone", "close", "sender g", "send 1", "close", "sender g", "send 2");
        }
        Texts.send(mailbox.sender("g"), "3");
        awaitLog(mailbox.receiver(listening), "g JOINED", "1", "g CLOSED", "g JOINED", "2", "g DIED", "g JOINED", "3");
    }

    @Test
    void aDeathIsToldAfterTheLastMessageAndAPauseIsNoDeath() {
        Receiver receiver = mailbox.receiver(listening);
        try (Peer peer = new Peer(box).run("sender g")) {
            awaitLog(receiver, "g JOINED");
            peer.process.signal("STOP");
            assertEquals(0, receiver.receive(note, Duration.ofMillis(300)));
            peer.process.signal("CONT");
            peer.run("send last");
        }
        receiver.receive(Message::defer, Duration.ZERO);
        awaitLog(receiver, "g JOINED", "last", "g DIED");
    }

    @Test
    void aSleepingReceiverHearsOfADeathWithin250Milliseconds() {
        Receiver receiver = mailbox.receiver(listening);
        try (Peer peer = new Peer(box).run("sender g")) {
            awaitLog(receiver, "g JOINED");
        }
        assertEquals(0, receiver.receive(note, Duration.ofMillis(250)));
        assertEquals(List.of("g JOINED", "g DIED"), log);
    }

    @Test
    void sendersThatComeAndGoBetweenTwoPollsAreTold() {
        Receiver receiver = mailbox.receiver(listening);
        mailbox.sender("a").close();
        mailbox.sender("b").close();
        awaitLog(receiver, "a JOINED", "a CLOSED", "b JOINED", "b CLOSED");
    }

    @Test
    void ofMoreThan15InOneSlotTheLatestAreTold() {
        Receiver receiver = mailbox.receiver(listening);
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            mailbox.sender("s" + i).close();
            expected.addAll(List.of("s" + i + " JOINED", "s" + i + " CLOSED"));
        }
        awaitLog(receiver, expected.subList(50, 80).toArray(String[]::new));
    }

    @Test
    void aListenerThatThrowsLosesNoEventAndNoMessage() {
        Receiver receiver = mailbox.receiver(ReceiverOptions.defaults().withListener(event -> {
            log.add(event.kind().toString());
            throw new ArithmeticException();
        }));
        mailbox.sender().close();
        Texts.send(mailbox.sender(), "text");
        for (int i = 0; i < 3; i++) {
            assertThrows(ArithmeticException.class, () -> receiver.poll(note));
        }
        awaitLog(receiver, "JOINED", "CLOSED", "JOINED", "text");
    }

    @Test
    void aNameThatReturnsInAnotherSlotLeavesBeforeItJoins() {
        Receiver receiver = mailbox.receiver(listening);
        Sender first = mailbox.sender("a");
        Sender gateway = mailbox.sender("g");
        awaitLog(receiver, "a JOINED", "g JOINED");
        log.clear();
        gateway.close();
        mailbox.sender("b");
        first.close();
        assertEquals(0, mailbox.sender("g").slot());
        awaitLog(receiver, "a CLOSED", "g CLOSED", "b JOINED", "g JOINED");
    }

    @Test
    void aHandlerThatKeepsThrowingHidesNoEvent() {
        Receiver receiver = mailbox.receiver(listening);
        Texts.send(mailbox.sender("poison"), "text");
        mailbox.sender("other").close();
        assertThrows(IndexOutOfBoundsException.class, () -> receiver.poll(message -> message.getLong(0)));
        assertEquals(List.of("poison JOINED", "other JOINED", "other CLOSED"), log);
    }

    private void awaitLog(Receiver receiver, String... expected) {
        Await.until("the log grows", () -> receiver.poll(note) == 0 && log.size() >= expected.length);
        assertEquals(List.of(expected), log);
    }
}
