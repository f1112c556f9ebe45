package io.pigeonhole.fuzz;

import static io.pigeonhole.fuzz.Specimen.GEOMETRY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Mailbox;
import io.pigeonhole.MailboxException;
import io.pigeonhole.MailboxStatus;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.ReceiverOptions;
import io.pigeonhole.Sender;
import io.pigeonhole.SenderEvent;
import io.pigeonhole.SlotStatus;
import io.pigeonhole.layout.Frame;
import io.pigeonhole.layout.Region;
import io.pigeonhole.layout.Ring;
import io.pigeonhole.protocol.Sweep;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** One seed's worth of damage and use: before the mailbox is opened, or between the calls of those attached. */
final class Trial {
    private static final int CALLS = 24;

    /** As many as the file can hold, for each call. */
    private static final long MAX_MESSAGES = CALLS * GEOMETRY.fileBytes() / Frame.LINE;

    private final Specimen specimen;
    private final Area area;
    private final SplittableRandom random;
    private final List<Sender> senders = new ArrayList<>();
    private final Map<Sender, Long> positions = new HashMap<>();
    private final List<String> told = new ArrayList<>(Specimen.TESTIMONY);
    private final List<String> heard = new ArrayList<>();
    private int messages;
    private int events;
    private boolean refused;

    Trial(Specimen specimen, Area area, long seed) {
        this.specimen = specimen;
        this.area = area;
        this.random = new SplittableRandom(seed);
    }

    /** Returns whether the library noticed the damage. */
    boolean run() throws IOException {
        Region file = specimen.restore();
        boolean whileAttached = random.nextBoolean();
        if (!whileAttached) {
            area.damage(file, random);
        }
        mayRefuse(this::inspect);
        try (Mailbox mailbox = Mailbox.open(specimen.directory)) {
            Sender witness = mailbox.sender(Specimen.WITNESS);
            senders.add(witness);
            if (random.nextBoolean()) {
                mayRefuse(() -> senders.add(mailbox.sender(Specimen.TARGET)));
            }
            Receiver receiver = mailbox.receiver(anyOptions());
            for (int call = 0; call < CALLS; call++) {
                if (whileAttached && call % 8 == 2) {
                    area.damage(file, random);
                }
                switch (random.nextInt(8)) {
                    case 0 -> mayRefuse(() -> joinOrLeave(mailbox));
                    case 1, 2, 3 -> mayRefuse(this::send);
                    case 4 -> testify(witness);
                    case 5 -> receiver.poll(this::onMessage, random.nextInt(1, 10));
                    case 6 -> receiver.receive(this::onMessage, Duration.ofNanos(random.nextInt(20) / 19 * 200_000L));
                    default -> {
                        receiver.commit();
                        if (random.nextBoolean()) {
                            receiver.close();
                            receiver = mailbox.receiver(anyOptions());
                        }
                    }
                }
            }
            for (int polls = 0; polls < 2 * GEOMETRY.senders() * Sweep.BACKSTOP_POLLS; polls++) {
                receiver.poll(this::onMessage);
            }
            if (area.isOneSlots) {
                assertEquals(told, heard, "damage to one slot reached another");
            }
        } catch (MailboxException e) {
            if (area.isOneSlots) {
                throw new AssertionError("damage to one slot reached another", e);
            }
            refused = true;
        }
        return refused;
    }

    private void inspect() {
        for (SlotStatus slot : MailboxStatus.of(specimen.directory).slots()) {
            assertTrue(slot.peek(GEOMETRY.slotBytes()).count() <= GEOMETRY.slotBytes() / Frame.LINE);
        }
    }

    private ReceiverOptions anyOptions() {
        ReceiverOptions options = ReceiverOptions.defaults().withSpin(Duration.ZERO);
        if (random.nextBoolean()) {
            options = options.withListener(event -> {
                assertTrue(++events < MAX_MESSAGES, "events without end");
                refused |= event.kind() == SenderEvent.Kind.OUT_OF_SERVICE;
            });
        }
        return random.nextInt(4) == 0 ? options.withManualCommit() : options;
    }

    private void joinOrLeave(Mailbox mailbox) {
        if (senders.size() > 1 && random.nextBoolean()) {
            senders.remove(1).close();
        }
        boolean hasTarget = senders.stream().anyMatch(sender -> sender.name().equals(Specimen.TARGET));
        if (senders.size() < 3) {
            senders.add(hasTarget ? mailbox.sender() : mailbox.sender(Specimen.TARGET));
        }
    }

    private void send() {
        if (senders.size() == 1) {
            return;
        }
        Sender sender = senders.get(random.nextInt(1, senders.size()));
        byte[] payload = new byte[random.nextInt(sender.maxMessageBytes() + 1)];
        random.nextBytes(payload);
        if (positions.containsKey(sender)) {
            sender.isHandled(positions.get(sender));
        }
        long position = sender.trySend(0, payload, 0, payload.length);
        if (position != Sender.FULL) {
            positions.put(sender, position);
        }
        try (Claim claim = sender.tryClaim(0, payload.length)) {
            if (claim != null && random.nextBoolean()) {
                claim.commit(random.nextInt(payload.length + 1));
            }
        }
    }

    private void testify(Sender witness) {
        String text = "number " + told.size();
        byte[] payload = text.getBytes(UTF_8);
        witness.send(0, payload, 0, payload.length, Duration.ZERO);
        told.add(text);
    }

    private void onMessage(Message message) {
        assertTrue(++messages < MAX_MESSAGES, "messages without end");
        assertTrue(message.length() <= Ring.maxMessageBytes(GEOMETRY.slotBytes()), "longer than any that can be sent");
        String text = new String(message.toByteArray(), UTF_8);
        if (message.senderName().equals(Specimen.WITNESS) && !(message.mayBeRepeat() && heard.contains(text))) {
            heard.add(text);
        }
    }

    /** For a call that may use the damaged slot. */
    private void mayRefuse(Runnable call) {
        try {
            call.run();
        } catch (MailboxException e) {
            refused = true;
        }
    }
}
