package io.pigeonhole.internal.message;

import io.pigeonhole.layout.PayloadCopy;
import io.pigeonhole.layout.Region;
import java.nio.ByteBuffer;
import org.agrona.DirectBuffer;

/**
 * Fills the room that a sender, a batch, a caller or a publisher has reserved. Each {@code copy} returns its length, or
 * has the owner abort the room, and throws. They are static, so that a send pays no load for the sharing.
 *
 * <p>An {@code Error} may leave a payload half written. Each writer's handler then abandons its guard by a store, as the
 * stack may have no room for a call.
 */
public final class PayloadWriter {
    private PayloadWriter() {}

    public static int copy(Region to, int at, ByteBuffer src, int offset, int length, ClaimOwner owner) {
        try {
            PayloadCopy.copy(to, at, src, offset, length);
            return length;
        } catch (RuntimeException | Error e) {
            owner.abort(length);
            throw e;
        }
    }

    public static int copy(Region to, int at, byte[] src, int offset, int length, ClaimOwner owner) {
        try {
            PayloadCopy.copy(to, at, src, offset, length);
            return length;
        } catch (RuntimeException | Error e) {
            owner.abort(length);
            throw e;
        }
    }

    /** Takes the memory as a buffer, since Agrona does the copying. */
    public static int copy(ByteBuffer to, int at, DirectBuffer src, int offset, int length, ClaimOwner owner) {
        try {
            src.getBytes(offset, to, at, length);
            return length;
        } catch (RuntimeException | Error e) {
            owner.abort(length);
            throw e;
        }
    }
}
