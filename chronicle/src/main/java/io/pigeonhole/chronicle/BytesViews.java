package io.pigeonhole.chronicle;

import io.pigeonhole.Claim;
import io.pigeonhole.MailboxException;
import io.pigeonhole.Message;
import io.pigeonhole.Sender;
import java.nio.BufferOverflowException;
import java.time.Duration;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.ReadBytesMarshallable;
import net.openhft.chronicle.bytes.WriteBytesMarshallable;
import net.openhft.chronicle.core.Jvm;

/**
 * Shows one message and one claim at a time as Chronicle {@code Bytes}, in place and without allocating. Position 0 is
 * the start of the payload, and the capacity is its length. Do not release the views. An instance belongs to one
 * thread at a time.
 *
 * <pre>{@code
 * BytesViews views = new BytesViews();
 * views.trySend(sender, QUOTE, quote, 64);
 * receiver.poll(message -> onQuote(views.read(message, quote)));
 * }</pre>
 *
 * It takes Chronicle Bytes 2026.2 or later. Chronicle needs {@code --add-opens java.base/java.lang.reflect=ALL-UNNAMED},
 * or {@code =chronicle.core} on the module path.
 */
public final class BytesViews {
    private static final String REFLECTION_PACKAGE = "java.lang.reflect";
    private static final String BEFORE_2026_2 = "([12]\\.|2026\\.[01](?!\\d)).*";

    private final PayloadBytes messageView;
    private final PayloadBytes claimView;

    /**
     * Makes the two views. The first call in a JVM starts Chronicle, which is slow: make it before traffic begins.
     *
     * @throws MailboxException if Chronicle Bytes is too old, or a JVM flag is missing, which it then gives
     */
    public BytesViews() {
        checkVersion();
        checkFlag();
        messageView = new PayloadBytes(false);
        claimView = new PayloadBytes(true);
    }

    /**
     * Shows a payload, until the handler returns or this is given another message.
     *
     * @param message the message in hand
     * @return the same view each time, read-only and ready to read
     * @throws IllegalStateException if the message's handler has returned
     */
    public Bytes<?> of(Message message) {
        return messageView.pointAt(message.slotBuffer(), message.slotOffset(), message.length());
    }

    /**
     * Shows the claimed bytes, until the claim ends or this is given another claim. A write beyond them throws. Finish
     * with {@code claim.commit((int) bytes.writePosition())}.
     *
     * @param claim an open claim
     * @return the same view each time, ready to write
     * @throws IllegalStateException if the claim has been committed or closed
     */
    public Bytes<?> of(Claim claim) {
        return claimView.pointAt(claim.slotBuffer(), claim.slotOffset(), claim.capacity());
    }

    /**
     * Lets an object read itself from a payload.
     *
     * @param <T> the object's type
     * @param message the message in hand
     * @param into the object to fill
     * @return that object
     * @throws IllegalStateException if the message's handler has returned
     */
    public <T extends ReadBytesMarshallable> T read(Message message, T into) {
        into.readMarshallable(of(message));
        return into;
    }

    /**
     * Lets an object write itself into the slot, if there is room for {@code maxLength} bytes. It never waits. If the
     * object throws, nothing is sent.
     *
     * @param sender the sender, which this thread is using
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param object writes the payload
     * @param maxLength the most bytes that it may write
     * @return the message's position, above 0, or {@link Sender#FULL}
     * @throws IllegalArgumentException if the tag or {@code maxLength} is out of range, or the object needs more bytes
     * @throws IllegalStateException if the sender is closed, or has an open claim or batch
     * @throws MailboxException if the slot is out of service, or the sender has been replaced
     */
    public long trySend(Sender sender, int tag, WriteBytesMarshallable object, int maxLength) {
        Claim claim = sender.tryClaim(tag, maxLength);
        return claim == null ? Sender.FULL : fill(claim, object);
    }

    /**
     * As {@link #trySend}, waiting for room.
     *
     * @param sender the sender, which this thread is using
     * @param tag from 0 to {@link Sender#MAX_TAG}; its meaning is yours
     * @param object writes the payload
     * @param maxLength the most bytes that it may write
     * @param timeout how long to wait for room
     * @return the message's position, above 0
     * @throws IllegalArgumentException if the tag or {@code maxLength} is out of range, or the object needs more bytes
     * @throws IllegalStateException if the sender is closed, or has an open claim or batch
     * @throws io.pigeonhole.MailboxTimeoutException if the slot stayed full, in which case nothing was sent
     * @throws MailboxException if the thread is interrupted, or the slot or the mailbox's files are lost
     */
    public long send(Sender sender, int tag, WriteBytesMarshallable object, int maxLength, Duration timeout) {
        return fill(sender.claim(tag, maxLength, timeout), object);
    }

    private long fill(Claim claim, WriteBytesMarshallable object) {
        try (claim) {
            Bytes<?> bytes = of(claim);
            object.writeMarshallable(bytes);
            return claim.commit((int) bytes.writePosition());
        } catch (BufferOverflowException e) {
            throw new IllegalArgumentException(
                    object.getClass().getName() + " needs more than the " + claimView.capacity()
                            + " bytes that were claimed, so nothing was sent; raise maxLength",
                    e);
        }
    }

    /** A jar that bundles Chronicle has a title and a version of its own, which say nothing. */
    private static void checkVersion() {
        Package bytes = Bytes.class.getPackage();
        String title = String.valueOf(bytes.getImplementationTitle());
        String version = String.valueOf(bytes.getImplementationVersion());
        if (title.matches(".*Chronicle.Bytes") && version.matches(BEFORE_2026_2)) {
            throw new MailboxException("Chronicle Bytes " + version
                    + " is too old; upgrade net.openhft:chronicle-bytes to 2026.2 or later");
        }
    }

    /** Without the flag Chronicle starts, and fails later on the first string or private field. */
    private static void checkFlag() {
        Module chronicle = Jvm.class.getModule();
        if (!Object.class.getModule().isOpen(REFLECTION_PACKAGE, chronicle)) {
            throw new MailboxException("Chronicle Bytes needs a JVM flag; start java with --add-opens java.base/"
                    + REFLECTION_PACKAGE + "=" + (chronicle.isNamed() ? chronicle.getName() : "ALL-UNNAMED"));
        }
    }
}
