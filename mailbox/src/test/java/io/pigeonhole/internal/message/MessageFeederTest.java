package io.pigeonhole.internal.message;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Message;
import io.pigeonhole.MessageHandler;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessageFeederTest {
    private final MessageFeeder feeder = new MessageFeeder(8);

    @Test
    void theHandlerSeesWhatItWasFedUntilItReturns() {
        List<Message> kept = new ArrayList<>();
        MessageHandler handler = m -> {
            kept.add(m);
            assertEquals(
                    List.of(42L, "gateway", 3, 640L, 7, true),
                    List.of(m.getLong(0), m.senderName(), m.slot(), m.position(), m.tag(), m.mayBeRepeat()));
        };
        feeder.payload().putLong(0, 42);
        assertTrue(feeder.from("gateway", 3, 640).deliver(handler, 7, 8, true));
        assertThrows(IllegalStateException.class, kept.get(0)::length);
        assertFalse(feeder.deliver(Message::defer, 0, 0, false));
    }

    @Test
    void whatIsOutOfRangeIsRefused() {
        assertThrows(IndexOutOfBoundsException.class, () -> feeder.deliver(Message::defer, 0, 9, false));
        assertThrows(IllegalArgumentException.class, () -> feeder.deliver(Message::defer, -1, 8, false));
        assertThrows(IllegalArgumentException.class, () -> new MessageFeeder(-1));
    }
}
