package io.pigeonhole.chronicle;

import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.BytesUtil;
import net.openhft.chronicle.bytes.VanillaBytes;

/**
 * Bytes over one payload after another. The next bytes up belong to an earlier message, so this adds the bounds checks
 * that Chronicle leaves out or gets wrong. {@code OverrunTest} tries every way to write.
 */
final class PayloadBytes extends VanillaBytes<Void> {
    private final PayloadStore store;
    private final boolean writable;

    PayloadBytes(boolean writable) {
        this(new PayloadStore(), writable);
    }

    private PayloadBytes(PayloadStore store, boolean writable) {
        super(store, 0, 0);
        this.store = store;
        this.writable = writable;
        singleThreadedCheckDisabled(true); // senders and receivers may be handed from thread to thread
        unmonitor(); // there is nothing to release, so resource tracing must not report a leak
    }

    /** Shows the payload as empty if this is writable, and as full if not. */
    PayloadBytes pointAt(ByteBuffer slot, int offset, int length) {
        store.pointAt(slot, offset, length);
        lenient(false);
        readPosition = 0;
        writeLimit = length;
        uncheckedWritePosition(writable ? 0 : length);
        return this;
    }

    @Override
    public Bytes<Void> unchecked(boolean unchecked) {
        return this;
    }

    @Override
    public Bytes<Void> compact() {
        return writable ? super.compact() : this;
    }

    /** Chronicle's check leaves out the length prefix. */
    @Override
    public long write8bit(long position, BytesStore<?, ?> text) {
        writeCheckOffset(position, prefixed(text.readRemaining()));
        return super.write8bit(position, text);
    }

    /** Chronicle's check leaves out the length prefix. */
    @Override
    public long write8bit(long position, String text, int start, int length) {
        writeCheckOffset(position, prefixed(length));
        return super.write8bit(position, text, start, length);
    }

    /** Chronicle checks the write position instead of the position that was given. */
    @Override
    public void write(long position, CharSequence text, int offset, int length) {
        writeCheckOffset(position, length);
        super.write(position, text, offset, length);
    }

    @Override
    public long appendAndReturnLength(long position, boolean negative, long mantissa, int exponent, boolean append0) {
        writeCheckOffset(position, 1);
        return super.appendAndReturnLength(position, negative, mantissa, exponent, append0);
    }

    /** Chronicle's calls {@link #ensureCapacity}, which would take it for a write. */
    @Override
    public void nativeRead(long position, long address, long size) {
        readCheckOffset(position, size, true);
        store.nativeRead(position, address, size);
    }

    @Override
    public void ensureCapacity(long capacity) {
        checkWritable();
        super.ensureCapacity(capacity);
    }

    @Override
    protected void writeCheckOffset(long offset, long adding) {
        checkWritable();
        super.writeCheckOffset(offset, adding);
    }

    @Override
    protected long prewriteOffsetPositionMoved(long subtracting) {
        checkWritable();
        return super.prewriteOffsetPositionMoved(subtracting);
    }

    private void checkWritable() {
        if (!writable) {
            throw new ReadOnlyBufferException();
        }
    }

    private static long prefixed(long length) {
        return BytesUtil.stopBitLength(length) + length;
    }
}
