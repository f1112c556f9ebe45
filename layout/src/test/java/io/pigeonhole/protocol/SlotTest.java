package io.pigeonhole.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlotTest {
    private final TestSlot slot = new TestSlot(0, 4096);

    @Test
    void aFullRingKeepsOneLineFree() {
        int sent = 0;
        while (slot.send(sent, 56)) {
            sent++;
        }
        assertEquals(63, sent);
        assertEquals(IntStream.range(0, 63).boxed().toList(), slot.drainTags());
    }

    @Test
    void theLargestMessageFitsADrainedRingAtEveryPosition() {
        for (int lines = 0; lines < 200; lines++) {
            TestSlot fresh = new TestSlot(0, 4096);
            for (int i = 0; i < lines; i++) {
                assertTrue(fresh.send(1, 0));
                assertEquals(List.of(1), fresh.drainTags());
            }
            assertTrue(fresh.send(2, 1024), "after " + lines + " lines");
            assertEquals(List.of(2), fresh.drainTags());
        }
    }

    @Test
    void oldPayloadsAreNeverReadAsTrailers() {
        for (int tag = 0; tag < 2000; tag++) {
            assertTrue(slot.send(tag, tag * 37 % 1025));
            assertEquals(List.of(tag), slot.drainTags());
        }
    }

    @Test
    void aClaimTouchesNothingOutsideItsOwnPayload() {
        for (int size = 0; size <= 4096; size += 8) {
            TestSlot wide = new TestSlot(0, 16 << 10);
            wide.send(1, 56);
            for (int at = 0; at < wide.ring.capacity() - 64; at += Long.BYTES) {
                wide.ring.putLong(at, -1);
            }
            int start = wide.writer.claim(size);
            for (int at = 0; at < wide.ring.capacity() - 64; at += Long.BYTES) {
                assertTrue(wide.ring.getLong(at) == -1 || (at >= start && at < start + size));
            }
            assertTrue(wide.reader.next());
        }
    }

    @Test
    void aSuccessorErasesHalfWrittenPayload() {
        slot.scribble(1024);
        slot.replaceWriter();
        for (int tag = 0; tag < 20; tag++) {
            slot.send(tag, 0);
            assertEquals(List.of(tag), slot.drainTags());
        }
    }

    @Test
    void aSuccessorStepsOverFramesBeyondTheStoredPosition() {
        slot.scribble(500);
        slot.writer.commit(1, 10, 500);
        slot.state.putPositionRelease(0);
        assertFalse(SlotRecovery.isDrained(slot.ring, slot.state));
        slot.replaceWriter();
        slot.send(2, 0);
        assertEquals(List.of(1, 2), slot.drainTags());
        assertTrue(SlotRecovery.isDrained(slot.ring, slot.state));
    }

    @Test
    void aSuccessorJumpsToHandledWhenThoseFramesAreCleared() {
        slot.send(1, 1024);
        slot.state.putPositionRelease(0);
        assertEquals(List.of(1), slot.drainTags());
        slot.replaceWriter();
        slot.send(2, 0);
        assertEquals(List.of(2), slot.drainTags());
    }

    @Test
    void aNewReaderFinishesTheClearing() {
        while (slot.send(1, 1000)) {}
        slot.state.putHandledRelease(slot.writer.position());
        slot.replaceReader();
        assertTrue(slot.send(2, 1024));
        assertEquals(List.of(2), slot.drainTags());
    }

    @Test
    void paddingDoesNotCommitTheMessagesBeforeIt() {
        slot.send(1, 0);
        slot.scribble(100);
        slot.writer.abort(100);
        assertTrue(slot.reader.next());
        slot.reader.advance();
        assertFalse(slot.reader.next());
        slot.replaceReader();
        assertEquals(List.of(1), slot.drainTags());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 0x0300_0000_0000_0008L, 0x0100_0000_0000_0401L, 0x0100_0000_FFFF_FFF8L, -1})
    void aTrailerThatCannotBeRightTakesTheSlotOutOfService(long trailer) {
        slot.ring.putTrailerRelease(0, trailer);
        assertFalse(slot.reader.next());
        assertFalse(slot.state.isInService());
    }

    @Test
    void aFrameAcrossTheWrapTakesTheSlotOutOfService() {
        while (slot.send(1, 0)) {}
        slot.drainTags();
        slot.ring.putTrailerRelease(slot.writer.position(), Frame.message(1, 100));
        assertFalse(slot.reader.next());
        assertFalse(slot.state.isInService());
    }

    @Test
    void aFrameInTheSpareLineTakesTheSlotOutOfService() {
        while (slot.send(1, 0)) {}
        slot.ring.putTrailerRelease(slot.writer.position(), Frame.message(2, 0));
        while (slot.reader.next()) {
            assertEquals(1, slot.reader.tag());
            slot.reader.advance();
        }
        assertFalse(slot.state.isInService());
    }

    @Test
    void anErasedTrailerTakesTheSlotOutOfService() {
        slot.send(1, 0);
        slot.ring.putTrailerRelease(0, 0);
        assertFalse(slot.reader.hasFrame());
        assertFalse(slot.state.isInService());
    }

    @Test
    void aFreedWordAheadOfTheSenderTakesTheSlotOutOfService() {
        slot.state.putFreedRelease(64);
        assertFalse(slot.send(1, 0));
        assertFalse(slot.state.isInService());
    }
}
