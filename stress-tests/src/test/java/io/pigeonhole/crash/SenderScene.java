package io.pigeonhole.crash;

import static io.pigeonhole.crash.Letters.LAP;
import static io.pigeonhole.crash.Letters.ONE_LINE;
import static io.pigeonhole.crash.SenderScript.NAME;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxBusyException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.files.MappedFile;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Geometry;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.layout.Signals;
import io.pigeonhole.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A receiver and a bystander, around a sender that is killed or stopped. */
final class SenderScene implements Scene {
    private static final String BYSTANDER = "bystander";
    private static final int SUCCESSOR = 1000;

    /** What happens first after the sender's death. */
    enum First {
        RESTART,
        RECEIVE
    }

    private final Stage stage;
    private final SenderScript script;
    private final First first;
    private final Mailbox mailbox;
    private final Inbox inbox;
    private final Sender bystander;

    SenderScene(Stage stage, SenderScript script, First first) {
        this.stage = stage;
        this.script = script;
        this.first = first;
        mailbox = stage.open();
        inbox = new Inbox(mailbox);
        bystander = mailbox.sender(BYSTANDER);
        if (script.earlier > 0) {
            try (Sender earlier = mailbox.sender(NAME)) {
                for (int number = 0; number < script.earlier; number++) {
                    Letters.send(earlier, number, ONE_LINE);
                }
            }
        }
        if (script == SenderScript.JOIN_AFTER_A_DEATH) {
            leaveADeadSender(bystander.slot() + 1, script.earlier * Frame.LINE);
        }
        if (script == SenderScript.WRAP) {
            inbox.await(NAME, script.earlier);
        }
    }

    @Override
    public void beforeFirstStep() {
        if (script == SenderScript.WAKE_A_SLEEPER) {
            inbox.startSleeping();
            Signals signals = Geometry.signals(map());
            Await.until("the receiver sleeps", () -> (signals.flagAcquire() & Signals.SLEEPING) != 0);
        }
    }

    @Override
    public void afterKill() {
        int committed = committed();
        if (first == First.RECEIVE) {
            inbox.await(NAME, committed);
            inbox.awaitDeparture(NAME);
        }
        long published = inbox.from(NAME).size() + (first == First.RESTART ? unread() : 0);
        try (Sender successor = mailbox.sender(NAME)) {
            sendALap(successor, SUCCESSOR);
        }
        sendALap(bystander, 0);
        inbox.awaitDeparture(NAME);

        int arrived = inbox.from(NAME).size() - LAP;
        int atOnce = script == SenderScript.BATCH ? SenderScript.MESSAGES : 1;
        assertTrue(arrived >= committed && arrived <= committed + atOnce, arrived + " arrived of " + committed);
        assertEquals(0, arrived % atOnce, "a part of a batch arrived");
        List<Integer> expected = new ArrayList<>(Letters.numbers(0, arrived));
        expected.addAll(Letters.numbers(SUCCESSOR, LAP));
        assertEquals(expected, inbox.from(NAME));
        assertEquals(Letters.numbers(0, LAP), inbox.from(BYSTANDER));
        if (first == First.RECEIVE || script != SenderScript.WAKE_A_SLEEPER) { // a sleeper races the count
            assertEquals(published, arrived, "the restart changed what the dead sender had published");
        }
    }

    @Override
    public void whileStopped() {
        sendALap(bystander, 0);
        inbox.await(NAME, committed());
        try (Mailbox again = stage.open();
                Sender named = again.sender("joiner");
                Sender unnamed = again.sender()) {
            Letters.send(named, 0, ONE_LINE);
            Letters.send(unnamed, 0, ONE_LINE);
            List<String> notes = stage.notes();
            if (notes.contains(SenderScript.JOINED) && !notes.contains(SenderScript.CLOSING)) {
                assertThrows(MailboxBusyException.class, () -> again.sender(NAME), "it lost its name");
                assertThrows(MailboxBusyException.class, again::sender, "it lost the last slot");
                inbox.poll();
                assertTrue(inbox.isPresent(NAME) || script == SenderScript.WAKE_A_SLEEPER, "it was taken for dead");
            }
            inbox.await("", 1);
            inbox.await("joiner", 1);
        }
    }

    @Override
    public void afterResume() {
        int all = script.earlier + SenderScript.MESSAGES;
        inbox.await(NAME, all);
        inbox.awaitDeparture(NAME);
        assertEquals(Letters.numbers(0, all), inbox.from(NAME));
        assertEquals(Letters.numbers(0, LAP), inbox.from(BYSTANDER));
    }

    @Override
    public void close() {
        inbox.close();
        mailbox.close();
    }

    private int committed() {
        return script.earlier + Collections.frequency(stage.notes(), SenderScript.SENT);
    }

    /** What a death inside a claim leaves: a sender with no lock that never closed, and a payload with no trailer. */
    private void leaveADeadSender(int slot, int position) {
        Region file = map();
        Geometry.senderLog(file, slot).append(NAME, 0, position);
        Ring ring = new Ring(file.slice((int) Stage.GEOMETRY.slotOffset(slot), Stage.GEOMETRY.slotBytes()));
        byte[] litter = Letters.payload(0, 6 * Frame.LINE);
        ring.putBytes(ring.payloadOffset(position + Frame.bytes(litter.length)), litter, 0, litter.length);
    }

    private long unread() {
        return MailboxStatus.of(stage.mailbox()).unreadMessages();
    }

    /** One message at a time, so that the receiver looks for a trailer in every line before it is written. */
    private void sendALap(Sender sender, int firstNumber) {
        for (int i = 0; i < LAP; i++) {
            long position = Letters.send(sender, firstNumber + i, ONE_LINE);
            Await.until("a message of " + sender + " is handled", () -> {
                inbox.poll();
                return sender.isHandled(position);
            });
        }
    }

    private Region map() {
        try {
            return MappedFile.at(stage.mailbox().resolve("slots")).map(0, (int) Stage.GEOMETRY.fileBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
