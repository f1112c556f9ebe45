package io.pigeonhole.protocol;

import static io.pigeonhole.layout.Signals.MAY_SLEEP;
import static io.pigeonhole.layout.Signals.bitOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.Signals;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SweepTest {
    private final Signals signals = new Signals(TestSlot.memory(Signals.BYTES));
    private final GlobalFlag flag = new GlobalFlag(signals);
    private final Sweep<SlotReader> sweep = new Sweep<>(flag);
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
    void aBitStandsForAllOfItsSlots() {
        assertEquals(List.of(), visits());
        flag.raise(bitOf(62));
        assertEquals(List.of(0, 62), visits());
    }

    @Test
    void aPollStartsAfterTheSlotServedLastEvenIfMoreHaveTurnedBusy() {
        flag.raise(bitOf(0));
        sweep.begin();
        sweep.serve(first.reader);
        assertEquals(List.of(62, 0), visits());
        flag.raise(bitOf(1));
        assertEquals(List.of(1, 62, 0), visits());
    }

    @Test
    void theTurnGoesOnFromAServedSlotThatHasLeftTheSweep() {
        flag.raise(bitOf(0) | bitOf(1));
        sweep.begin();
        sweep.serve(second.reader);
        sweep.lower(bitOf(1));
        assertEquals(List.of(62, 0), visits());
    }

    @Test
    void theShortCutYieldsToTheBackstopToAnotherBitAndToAChange() {
        flag.raise(bitOf(1));
        assertNull(sweep.beginShort(0));
        sweep.begin();
        for (int poll = 2; poll < Sweep.BACKSTOP_POLLS; poll++) {
            assertSame(second.reader, sweep.beginShort(0));
        }
        assertNull(sweep.beginShort(0));
        sweep.begin();
        signals.countChange();
        assertNull(sweep.beginShort(0));
        assertSame(second.reader, sweep.beginShort(1));
        flag.raise(bitOf(2));
        assertNull(sweep.beginShort(1));
    }

    @Test
    void theShortCutHoldsOnlyWhileTheOtherBusySlotsAreEmpty() {
        flag.raise(bitOf(0));
        sweep.begin();
        sweep.serve(first.reader);
        assertSame(first.reader, sweep.beginShort(0));
        sharesFirstBit.send(1, 0);
        assertNull(sweep.beginShort(0));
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
        assertEquals(List.of(1), visits());
        poll(Sweep.QUIET_POLLS);
        assertEquals(List.of(), visits());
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

    /** The slots that one poll visits, in order. */
    private List<Integer> visits() {
        List<Integer> slots = new ArrayList<>();
        SlotReader last = sweep.begin();
        for (SlotReader reader = last; reader != null && !slots.contains(last.slot()); ) {
            reader = sweep.after(reader);
            slots.add(reader.slot());
        }
        return slots;
    }

    private void poll(int times) {
        for (int i = 0; i < times; i++) {
            sweep.begin();
        }
    }
}
