package io.pigeonhole.agrona;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.layout.MemoryPath;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Shows one message and one claim at a time as Agrona buffers, in place and without allocating. Index 0 is the start of
 * the payload, which is aligned to 64 bytes, and Agrona's bounds checks end where the payload does. An instance
 * belongs to one thread at a time.
 *
 * <pre>{@code
 * BufferViews views = new BufferViews();
 * receiver.poll(message -> order.wrapAndApplyHeader(views.of(message), 0, header));
 * }</pre>
 *
 * It takes Agrona 1.21 or later. From 2.0 Agrona's buffers need
 * {@code --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}, or {@code =org.agrona} on the module path.
 */
public final class BufferViews {
    private static final String BEFORE_1_21 = "(0|1\\.(1?\\d|20))\\..*";

    // These wrap the slot's buffer, never its address, so that even a stale view keeps the memory mapped.
    private final UnsafeBuffer messageView;
    private final UnsafeBuffer claimView;

    /**
     * Makes the two views.
     *
     * @throws MailboxException if Agrona is too old, or a JVM flag is missing, which it then gives
     */
    public BufferViews() {
        checkVersion();
        checkFlag();
        messageView = new UnsafeBuffer();
        claimView = new UnsafeBuffer();
    }

    /**
     * Shows a payload, until the handler returns or this is given another message. It must not be written.
     *
     * @param message the message in hand
     * @return the same buffer each time
     * @throws IllegalStateException if the message's handler has returned
     */
    public DirectBuffer of(Message message) {
        messageView.wrap(message.slotBuffer(), message.slotOffset(), message.length());
        return messageView;
    }

    /**
     * Shows the claimed bytes, until the claim ends or this is given another claim.
     *
     * @param claim an open claim
     * @return the same buffer each time
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public MutableDirectBuffer of(Claim claim) {
        claimView.wrap(claim.slotBuffer(), claim.slotOffset(), claim.capacity());
        return claimView;
    }

    /** A jar that bundles Agrona has a title and a version of its own, which say nothing. */
    private static void checkVersion() {
        Package agrona = DirectBuffer.class.getPackage();
        String version = agrona.getImplementationVersion();
        if ("Agrona".equals(agrona.getImplementationTitle()) && version != null && version.matches(BEFORE_1_21)) {
            throw new MailboxException("Agrona " + version + " is too old; upgrade org.agrona:agrona to 1.21 or later");
        }
    }

    /** Only Agrona 2 needs the flag, for its class {@code UnsafeApi}. */
    private static void checkFlag() {
        if (!MemoryPath.agronaHasItsFlag() && DirectBuffer.class.getResource("UnsafeApi.class") != null) {
            throw new MailboxException("Agrona's buffers need a JVM flag; start java with " + MemoryPath.agronaFlag());
        }
    }
}
