package io.pigeonhole.protocol;

import static io.pigeonhole.layout.Signals.MAY_SLEEP;
import static io.pigeonhole.layout.Signals.bitOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.Signals;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SweepTest {
    private final GlobalFlag flag = new GlobalFlag(new Signals(TestSlot.memory(Signals.BYTES)));
    private final Sweep sweep = new Sweep(flag);
    private final TestSlot first = new TestSlot(0, 4096);
    private final TestSlot second = new TestSlot(1, 4096);
    private final TestSlot sharesFirstBit = new TestSlot(62, 4096);

    @BeforeEach
    void addSlots() {
        sweep.add(first.reader);
        sweep.add(second.reader);
        sweep.add(sharesFirstBit.reader);
    }

    @Test
    void aBitStandsForAllOfItsSlotsInTurn() {
        assertEquals(0, sweep.begin());
        flag.raise(bitOf(62));
        assertEquals(2, sweep.begin());
        assertSame(first.reader, sweep.next());
        assertEquals(2, sweep.begin());
        assertSame(sharesFirstBit.reader, sweep.next());
    }

    @Test
    void emptySlotsAreSkippedButNeverTheLastOne() {
        flag.raise(bitOf(0));
        flag.raise(bitOf(1));
        second.send(1, 0);
        assertEquals(2, sweep.skipEmpty(sweep.begin()));
        assertSame(second.reader, sweep.next());
        assertEquals(1, sweep.skipEmpty(2));
        assertSame(first.reader, sweep.next());
    }

    @Test
    void theShortCutYieldsToAnotherBitAndToTheBackstop() {
        flag.raise(bitOf(1));
        assertNull(sweep.beginAlone());
        sweep.begin();
        for (int poll = 2; poll < Sweep.BACKSTOP_POLLS; poll++) {
            assertSame(second.reader, sweep.beginAlone());
        }
        assertNull(sweep.beginAlone());
        sweep.begin();
        flag.raise(bitOf(2));
        assertNull(sweep.beginAlone());
    }

    @Test
    void theBackstopFindsAFrameWhoseBitWasNeverRaised() {
        second.send(1, 0);
        poll(3 * Sweep.BACKSTOP_POLLS);
        assertEquals(bitOf(1), flag.load());
    }

    @Test
    void aQuietBitIsLoweredAndItsSlotLeavesTheSweepLater() {
        flag.raise(bitOf(1));
        poll(Sweep.QUIET_POLLS);
        assertEquals(0, flag.load());
        assertEquals(1, sweep.begin());
        poll(Sweep.QUIET_POLLS);
        assertEquals(0, sweep.begin());
    }

    @Test
    void aBusyBitStaysUp() {
        flag.raise(bitOf(1));
        second.send(1, 0);
        second.drainTags();
        poll(Sweep.QUIET_POLLS);
        assertEquals(bitOf(1), flag.load());
    }

    @Test
    void theLookAfterLoweringKeepsTheReceiverAwake() {
        flag.raise(bitOf(0));
        sharesFirstBit.send(1, 0);
        sweep.announceSleep();
        assertFalse(sweep.trySleep());
        assertEquals(MAY_SLEEP | bitOf(0), flag.load());
    }

    @Test
    void sendersRingOnlyForASleeper() {
        assertFalse(flag.raise(bitOf(0)));
        assertTrue(sweep.announceSleep());
        assertFalse(sweep.announceSleep());
        assertTrue(sweep.trySleep());
        assertTrue(flag.raise(bitOf(0)));
        assertTrue(flag.raise(bitOf(1)), "the first sender may have died before it rang");
        sweep.begin();
        assertFalse(flag.raise(bitOf(2)));
    }

    @Test
    void aStreamSparesSendersTheFence() {
        sweep.announceSleep();
        sweep.begin();
        sweep.countHandled(Sweep.STREAM_MESSAGES - 1);
        assertEquals(MAY_SLEEP, flag.load());
        sweep.countHandled(1);
        assertEquals(0, flag.load());
    }

    private void poll(int times) {
        for (int i = 0; i < times; i++) {
            sweep.begin();
        }
    }
}
