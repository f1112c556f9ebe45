package io.pigeonhole.internal.message;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ViewsTest implements ClaimOwner {
    private final Region memory = new Region(ByteBuffer.allocateDirect(256));
    private final List<String> calls = new ArrayList<>();
    private final CloseGuard guard = new CloseGuard(() -> {}, "");
    private boolean overflows;

    @Test
    void aMessageShowsWhatItWasOpenedWithUntilItIsClosed() {
        MessageView view = new MessageView(memory, "too late", null);
        memory.putLong(64, 42);
        view.name("gateway");
        Message m = view.open(64, 8, 3, Sender.MAX_TAG, 7, true);
        assertEquals(
                List.of(42L, 8, 3, Sender.MAX_TAG, 7L, true, "gateway"),
                List.of(m.getLong(0), m.length(), m.slot(), m.tag(), m.position(), m.mayBeRepeat(), m.senderName()));
        assertThrows(IndexOutOfBoundsException.class, () -> m.getByte(8));
        m.defer();
        assertFalse(view.close());
        assertTrue(
                assertThrows(IllegalStateException.class, m::tag).getMessage().startsWith("too late"));
        assertFalse(view.open(0, 0, 0, 0, 0, false).mayBeRepeat());
        assertTrue(view.close());
    }

    @Test
    void aDeferralCanBeRefused() {
        Message message = new MessageView(memory, "too late", "not here").open(0, 0, 0, 0, 1, false);
        assertEquals(
                "not here",
                assertThrows(IllegalStateException.class, message::defer).getMessage());
    }

    @Test
    void aClaimEndsOnceThroughItsOwner() {
        ClaimView view = new ClaimView(this, memory);
        Claim claim = view.open(5, 128, 16);
        assertEquals(99, claim.putLong(0, 42).commit(8));
        assertEquals(42, memory.getLong(128));
        assertFalse(view.isOpen());
        view.close();
        view.open(6, 0, 24);
        assertTrue(view.isOpen());
        view.close();
        assertEquals(List.of("commit 5 8 16", "abort 24"), calls);
    }

    @Test
    void anErrorInACommitAbandonsTheGuardAndEndsTheClaimWithNoAbort() {
        guard.enter();
        overflows = true;
        ClaimView view = new ClaimView(this, memory);
        Claim claim = view.open(5, 0, 16);
        assertThrows(StackOverflowError.class, () -> claim.commit(8));
        assertTrue(guard.abandoned);
        assertTrue(view.isOpen(), "a batch would take another message");
        assertThrows(IllegalStateException.class, () -> claim.putByte(0, (byte) 1));
        claim.close();
        assertEquals(List.of(), calls);
    }

    @Override
    public CloseGuard heldGuard() {
        return guard;
    }

    @Override
    public long commit(int tag, int length, int claimedLength) {
        if (overflows) {
            throw new StackOverflowError();
        }
        calls.add("commit " + tag + " " + length + " " + claimedLength);
        return 99;
    }

    @Override
    public void abort(int claimedLength) {
        calls.add("abort " + claimedLength);
    }
}
