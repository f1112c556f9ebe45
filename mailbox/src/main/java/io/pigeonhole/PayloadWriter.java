package io.pigeonhole;

import io.pigeonhole.internal.liveness.CloseGuard;
import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.layout.Ring;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * What a sender and a batch share: filling room that they have reserved, by a copy or through a claim. They extend it,
 * which spares each send a dependent load. Each {@code copy} returns its length, or aborts the room and throws.
 *
 * <p>An {@code Error} may leave a payload half written. Its handlers then store to fields, as the stack may have no
 * room for a call: they abandon the guard, and end the batch.
 */
abstract class PayloadWriter extends Claim.Owner {
    final CloseGuard guard;
    final Ring ring;
    final Claim claim;
    private final ByteBuffer ringForAgrona;

    /** Whether a batch is being filled. */
    boolean open;

    PayloadWriter(CloseGuard guard, Ring ring) {
        this.guard = guard;
        this.ring = ring;
        this.claim = new Claim(this, ring);
        this.ringForAgrona = ring.view(0, ring.capacity());
    }

    final int copy(int at, ByteBuffer src, int offset, int length) {
        try {
            PayloadCopy.copy(ring, at, src, offset, length);
            return length;
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
    }

    final int copy(int at, byte[] src, int offset, int length) {
        try {
            PayloadCopy.copy(ring, at, src, offset, length);
            return length;
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
    }

    final int copy(int at, DirectBuffer src, int offset, int length) {
        try {
            src.getBytes(offset, ringForAgrona, at, length);
            return length;
        } catch (RuntimeException | Error e) {
            abort(length);
            throw e;
        }
    }
}
