package io.pigeonhole.crash;

import static io.pigeonhole.crash.Letters.LAP;
import static io.pigeonhole.crash.Letters.ONE_LINE;
import static io.pigeonhole.crash.Letters.THREE_LINES;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MessageHandler;
import io.pigeonhole.Receiver;
import io.pigeonhole.Sender;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Two senders, around a receiver that is killed or stopped. */
final class ReceiverScene implements Scene {
    private final Stage stage;
    private final ReceiverScript script;
    private final Mailbox mailbox;
    private final Sender left;
    private final Sender right;
    private final Map<String, List<Integer>> sent = new HashMap<>();
    private final List<Delivery> afterwards = new ArrayList<>();
    private final MessageHandler successor = message -> afterwards.add(Delivery.of(message));
    private boolean woken;

    ReceiverScene(Stage stage, ReceiverScript script) {
        this.stage = stage;
        this.script = script;
        mailbox = stage.open();
        left = mailbox.sender("left");
        right = mailbox.sender("right");
        try (Receiver earlier = mailbox.receiver()) {
            for (int line = 0; line < 59; line++) { // five lines are left before the wrap
                Letters.send(left, 0, ONE_LINE);
            }
            assertEquals(59, earlier.poll(message -> {}));
        }
        for (int i = 0; i < 3; i++) {
            send(left, THREE_LINES);
        }
        right.tryClaim(0, THREE_LINES).close();
        int number = nextNumber(right);
        Claim claim = right.tryClaim(number, THREE_LINES);
        claim.putBytes(0, Letters.payload(number, ONE_LINE), 0, ONE_LINE).commit(ONE_LINE);
        send(right, ONE_LINE);
    }

    @Override
    public void passing(String step) {
        if (!woken && step.equals(ReceiverScript.SLEEP_AND_WAKE.telltaleStep)) {
            woken = true;
            send(left, ONE_LINE);
        }
    }

    @Override
    public void afterKill() {
        assertFalse(left.hasReceiver());
        send(right, ONE_LINE);
        try (Receiver receiver = mailbox.receiver()) {
            ReceiverScript.drain(receiver, successor);
            assertRepeatsAreFewAndAnnounced();
            assertAllArrived();
            for (int i = 0; i < LAP; i++) {
                send(left, ONE_LINE);
                send(right, ONE_LINE);
                assertEquals(2, receiver.poll(successor));
            }
            assertTheBellRings(receiver);
        }
        assertAllArrived();
    }

    @Override
    public void whileStopped() {
        List<String> notes = stage.notes();
        if (notes.contains(ReceiverScript.ATTACHED) && !notes.contains(ReceiverScript.CLOSING)) {
            assertTrue(left.hasReceiver(), "it was taken for dead");
            assertThrows(MailboxBusyException.class, mailbox::receiver);
        }
        send(left, THREE_LINES);
        right.close();
        try (Mailbox again = stage.open();
                Sender returning = again.sender("right");
                Sender joiner = again.sender("joiner")) {
            send(returning, ONE_LINE);
            send(joiner, ONE_LINE);
        }
    }

    @Override
    public void afterResume() {
        try (Receiver receiver = mailbox.receiver()) {
            ReceiverScript.drain(receiver, successor);
        }
        if (script != ReceiverScript.CLOSE) {
            assertEquals(List.of(), afterwards, "it left messages behind");
        }
        assertEquals(sent, bySender(all()));
        assertTrue(all().stream().noneMatch(Delivery::mayBeRepeat), all().toString());
    }

    @Override
    public void close() {
        mailbox.close();
    }

    /** The victim may have had one message in hand, or with manual commit all since its last commit. */
    private void assertRepeatsAreFewAndAnnounced() {
        List<String> notes = stage.notes();
        List<Delivery> seen = deliveries(notes);
        List<Delivery> inHand = script == ReceiverScript.COMMIT_BY_HAND
                ? deliveries(notes.subList(notes.lastIndexOf(ReceiverScript.COMMITTED) + 1, notes.size()))
                : seen.subList(Math.max(0, seen.size() - 1), seen.size());
        Set<String> seenIds = seen.stream().map(Delivery::id).collect(toSet());
        Set<String> inHandIds = inHand.stream().map(Delivery::id).collect(toSet());
        int falseAlarms = 0;
        for (Delivery delivery : afterwards) {
            if (seenIds.contains(delivery.id())) {
                assertTrue(inHandIds.remove(delivery.id()), delivery + " came again after " + notes);
                assertTrue(delivery.mayBeRepeat(), delivery + " is a repeat");
            } else if (delivery.mayBeRepeat()) {
                falseAlarms++;
            }
        }
        assertTrue(falseAlarms <= 1, "only the message on its way to the handler is in doubt: " + afterwards);
    }

    private void assertAllArrived() {
        Set<String> ids = new HashSet<>();
        List<Delivery> firsts = new ArrayList<>(all());
        firsts.removeIf(delivery -> !ids.add(delivery.id()) && delivery.mayBeRepeat());
        assertEquals(sent, bySender(firsts));
    }

    /** A selector has no backstop, so only the bell can select a key. */
    private void assertTheBellRings(Receiver receiver) {
        try (Selector selector = Selector.open()) {
            receiver.prepareSelect(selector);
            assertEquals(0, selector.selectNow());
            send(left, ONE_LINE);
            assertTrue(selector.selectNow() > 0, "the successor's bell is silent");
            assertEquals(1, receiver.poll(successor));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Delivery> all() {
        List<Delivery> all = new ArrayList<>(deliveries(stage.notes()));
        all.addAll(afterwards);
        return all;
    }

    private void send(Sender sender, int length) {
        Letters.send(sender, nextNumber(sender), length);
    }

    private int nextNumber(Sender sender) {
        List<Integer> numbers = sent.computeIfAbsent(sender.name(), name -> new ArrayList<>());
        numbers.add(numbers.size());
        return numbers.size() - 1;
    }

    private static List<Delivery> deliveries(List<String> notes) {
        return notes.stream()
                .filter(note -> !note.startsWith("#"))
                .map(Delivery::parse)
                .toList();
    }

    private static Map<String, List<Integer>> bySender(List<Delivery> deliveries) {
        return deliveries.stream().collect(groupingBy(Delivery::sender, mapping(Delivery::number, toList())));
    }
}
