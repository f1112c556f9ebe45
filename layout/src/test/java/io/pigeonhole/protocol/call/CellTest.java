package io.pigeonhole.protocol.call;

import static io.pigeonhole.layout.CallFrame.DROPPED;
import static io.pigeonhole.layout.CallFrame.REPLY;
import static io.pigeonhole.protocol.call.CellCaller.Withdrawal.ANSWERED;
import static io.pigeonhole.protocol.call.CellCaller.Withdrawal.MAY_HAVE_RUN;
import static io.pigeonhole.protocol.call.CellCaller.Withdrawal.NOT_RUN;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.layout.CallFrame;
import io.pigeonhole.layout.Cell;
import io.pigeonhole.layout.CellState;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

class CellTest {
    private static final int MAX = 1000;

    private final Cell cell = new Cell(new Region(ByteBuffer.allocateDirect(1024)), MAX);
    private final CellState state = new CellState(new Region(ByteBuffer.allocateDirect(CellState.BYTES)));
    private final CellCaller caller = new CellCaller(cell, state);
    private final CellResponder responder = newResponder();
    private int rings;

    @Test
    void bothSidesAgreeWhereEverySizeLies() {
        for (int size = 0; size <= MAX; size++) {
            caller.post(size, size);
            assertTrue(caller.isPending());
            assertTrue(responder.take());
            assertEquals(size, responder.tag());
            assertEquals(size, responder.requestSize());
            assertEquals(caller.requestOffset(size), responder.requestOffset());
            responder.answer(REPLY, MAX - size);
            assertAnswered(REPLY);
            assertEquals(MAX - size, caller.answerSize());
            assertEquals(responder.answerOffset(MAX - size), caller.answerOffset());
            assertFalse(responder.take());
        }
        assertEquals(MAX + 1, state.calls());
    }

    @Test
    void aWithdrawnRequestIsNeverTaken() {
        caller.post(1, 8);
        assertEquals(NOT_RUN, caller.withdraw());
        assertTrue(caller.isFree());
        assertFalse(responder.take());
        assertFalse(responder.hasFrame());
    }

    @Test
    void aTakenCallHoldsTheCellUntilItsLateAnswer() {
        caller.post(1, 8);
        assertTrue(responder.take());
        assertEquals(MAY_HAVE_RUN, caller.withdraw());
        assertFalse(caller.isFree());
        assertFalse(new CellCaller(cell, state).isFree());
        responder.answer(REPLY, 0);
        assertTrue(caller.isFree());
        caller.post(1, 8);
        assertTrue(caller.isPending());
    }

    @Test
    void anAnswerBeatsAWithdrawal() {
        caller.post(1, 8);
        assertTrue(responder.take());
        responder.answer(REPLY, 3);
        assertEquals(ANSWERED, caller.withdraw());
        assertEquals(3, caller.answerSize());
    }

    @Test
    void aKeptCallIsTakenOnceAndDroppedWhenItsCallerHasGone() {
        caller.post(1, 8);
        assertTrue(responder.take());
        assertFalse(responder.take());
        assertTrue(responder.isHolding());
        CellCaller successor = new CellCaller(cell, state);
        assertFalse(responder.take());
        assertFalse(responder.isHolding());
        assertTrue(successor.isFree());
    }

    @Test
    void aSuccessorDropsOnlyTheCallThatWasTaken() {
        caller.post(1, 8);
        assertTrue(responder.take());
        long taken = state.takenAcquire();
        assertFalse(newResponder().take());
        assertAnswered(DROPPED);

        state.putTakenRelease(taken); // as after a death between the answer and the end of the record
        caller.post(1, 8);
        assertTrue(newResponder().take());
    }

    @Test
    void anOldRecordFitsNoLaterCall() {
        caller.post(1, 8);
        state.putTakenRelease(cell.trailer());
        cell.putTrailerRelease(CallFrame.answer(cell.trailer(), REPLY, 0));
        assertAnswered(REPLY);
        for (int i = 0; i < 40; i++) {
            caller.post(1, 8);
            assertEquals(NOT_RUN, caller.withdraw());
        }
    }

    @Test
    void onlyASleeperIsRung() {
        caller.post(1, 8);
        assertTrue(caller.trySleep());
        assertTrue(responder.take());
        responder.answer(REPLY, 0);
        assertEquals(1, rings);
        assertFalse(caller.trySleep());
        caller.stayAwake();
        caller.post(1, 8);
        assertTrue(responder.take());
        responder.answer(REPLY, 0);
        assertEquals(1, rings);
    }

    @Test
    void garbageIsNeitherARequestNorAnAnswer() {
        for (long garbage : new long[] {0, -1, CallFrame.request(0, 1, MAX + 1), CallFrame.answer(0, REPLY, 0)}) {
            caller.post(1, 8);
            cell.putTrailerRelease(garbage);
            assertFalse(responder.take());
            assertFalse(caller.isPending());
            assertFalse(caller.isAnswered());
            assertEquals(MAY_HAVE_RUN, caller.withdraw());
            assertTrue(caller.isFree());
        }
    }

    private void assertAnswered(int kind) {
        assertFalse(caller.isPending());
        assertTrue(caller.isAnswered());
        assertEquals(kind, caller.answerKind());
    }

    private CellResponder newResponder() {
        return new CellResponder(0, cell, state, () -> rings++);
    }
}
