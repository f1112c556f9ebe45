package io.pigeonhole.internal.message;

import io.pigeonhole.Claim;
import io.pigeonhole.Message;
import io.pigeonhole.Receiver;
import io.pigeonhole.layout.Region;
import io.pigeonhole.protocol.MessageFacts;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What other shapes do with the types of {@code io.pigeonhole} and a user may not. That package implements it. The one
 * instance is a constant, so the JIT inlines each call.
 */
public interface RootAccess {
    RootAccess INSTANCE = Loan.take();

    Message newMessage(MessageFacts facts, Region memory, String lifetime, @Nullable String deferRefusal);

    void open(Message message, int start, int length);

    void name(Message message, String senderName);

    boolean close(Message message);

    Claim newClaim(ClaimOwner owner, Region memory);

    Claim open(Claim claim, int tag, int start, int capacity);

    boolean isOpen(Claim claim);

    /** Writes bytes of an array of any element type, from a position that counts bytes. */
    void putArray(Claim claim, int offset, Object src, long position, int length);

    /** Reads into an array of any element type, at a position that counts bytes. */
    void getArray(Message message, int offset, Object dst, long position, int length);

    /** Makes the next poll find every message whose send has returned, even one whose bit is down. */
    void lookAtAll(Receiver receiver);

    /** Passes the implementation across. Loading its class makes it call {@link #give}. */
    final class Loan {
        private static @Nullable RootAccess given;

        private Loan() {}

        public static void give(RootAccess access) {
            given = access;
        }

        private static RootAccess take() {
            try {
                Class.forName("io.pigeonhole.PackageAccess");
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException("Pigeonhole's jar is incomplete", e);
            }
            return Objects.requireNonNull(given);
        }
    }
}
