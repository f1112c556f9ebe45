package io.pigeonhole.testkit;

import io.pigeonhole.Claim;
import io.pigeonhole.internal.call.Room;
import io.pigeonhole.internal.message.ClaimOwner;
import io.pigeonhole.internal.message.ClaimView;
import io.pigeonhole.layout.ServiceGeometry;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A claim over private memory, which keeps what is committed to it. */
final class CapturedClaim implements ClaimOwner {
    /** Fills the claim, as a real one is not cleared. A byte that is committed but never written then shows. */
    private static final byte UNWRITTEN = (byte) 0xAA;

    private final Room room;
    private final long position;
    private final Runnable onCommit;
    private byte @Nullable [] committed;

    private CapturedClaim(Room room, long position, Runnable onCommit) {
        this.room = room;
        this.position = position;
        this.onCommit = onCommit;
    }

    /** Lends the writer a claim whose commit returns the position. Returns what it committed, or null if nothing. */
    static byte @Nullable [] capture(int capacity, long position, Consumer<Claim> writer, Runnable onCommit) {
        if (capacity < 0 || capacity > ServiceGeometry.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("the size of the claim must be from 0 to "
                    + ServiceGeometry.MAX_MESSAGE_BYTES + " bytes, not " + capacity);
        }
        Room room = Room.aside(capacity);
        for (int i = 0; i < capacity; i++) {
            room.buffer.put(i, UNWRITTEN);
        }
        CapturedClaim owner = new CapturedClaim(room, position, onCommit);
        try (Claim claim = new ClaimView(owner, room.memory).open(0, 0, capacity)) {
            writer.accept(claim);
        }
        return owner.committed;
    }

    @Override
    public long commit(int tag, int length, int claimedLength) {
        committed = new byte[length];
        room.buffer.get(0, committed);
        onCommit.run();
        return position;
    }

    @Override
    public void abort(int claimedLength) {}
}
