package io.pigeonhole.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The soak's verdict is worth only as much as its accounts, so each fault is planted in them here. */
class LedgerTest {
    private final Payload payload = new Payload();
    private final SplittableRandom random = new SplittableRandom(1);
    private Ledger ledger;

    @BeforeEach
    void fourMessagesWereSent(@TempDir Path directory) throws IOException {
        ledger = Ledger.create(directory.resolve("ledger"), 2);
        ledger.setSent(0, 4);
    }

    @Test
    void aMessageWhoseSendNeverReturnedMayArrive() {
        deliver(0, 0, 1, 2, 3, 4);
        assertEquals(new Tally(5, 0, 0, 0, 0, 0), ledger.tally());
        assertTrue(ledger.tally().isClean(0));
    }

    @Test
    void noticesALossInTheMiddle() {
        deliver(0, 0, 3);
        assertFails(new Tally(2, 2, 0, 0, 0, 0));
    }

    @Test
    void noticesALossAtTheEnd() {
        deliver(0, 0, 1, 2);
        assertFails(new Tally(3, 1, 0, 0, 0, 0));
    }

    @Test
    void noticesAChangeInAnyByteOrInTheLength() {
        deliver(0, 0, 1, 2, 3);
        int length = payload.write(0, 4, random);
        for (int i = 0; i < length; i++) {
            payload.bytes[i] ^= 1;
            ledger.record(0, payload, length, false);
            payload.bytes[i] ^= 1;
        }
        ledger.record(0, payload, length + 1, false);
        ledger.record(0, payload, 0, false);
        assertFails(new Tally(4, 0, length + 2, 0, 0, 0));
    }

    @Test
    void noticesASwap() {
        deliver(0, 0, 2, 1, 3);
        assertFails(new Tally(4, 0, 0, 1, 0, 0));
    }

    @Test
    void noticesASuccessorThatOvertakes() {
        deliver(0, 0, 1, 2);
        deliver(1, 0);
        deliver(0, 3);
        assertFails(new Tally(5, 0, 0, 1, 0, 0));
    }

    @Test
    void noticesARepeatThatWasNotAnnounced() {
        deliver(0, 0, 1, 1, 2, 3);
        assertFails(new Tally(4, 0, 0, 0, 1, 1));
    }

    @Test
    void allowsOneRepeatForEachReceiverKilled() {
        deliver(0, 0, 1, 2, 3);
        ledger.record(0, payload, payload.write(0, 3, random), true);
        assertEquals(new Tally(4, 0, 0, 0, 1, 0), ledger.tally());
        assertTrue(ledger.tally().isClean(1));
        assertFalse(ledger.tally().isClean(0));
    }

    private void deliver(int life, long... numbers) {
        for (long number : numbers) {
            ledger.record(0, payload, payload.write(life, number, random), false);
        }
    }

    private void assertFails(Tally expected) {
        assertEquals(expected, ledger.tally());
        assertFalse(expected.isClean(Integer.MAX_VALUE));
    }
}
