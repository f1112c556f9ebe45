package io.pigeonhole.chronicle;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import net.openhft.chronicle.bytes.PointerBytesStore;
import net.openhft.chronicle.bytes.VanillaBytes;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.UnsafeMemory;
import org.jspecify.annotations.Nullable;

/** A pointer to one payload. It holds the slot's buffer too, as an address alone would let the mapping be collected. */
final class PayloadStore extends PointerBytesStore {
    /** {@code Jvm.address} would need a second JVM flag. */
    private static final long ADDRESS_FIELD = Jvm.fieldOffset(Buffer.class, "address");

    private @Nullable ByteBuffer slot;
    private long slotAddress;

    @SuppressWarnings("ReferenceEquality") // equals would compare the contents
    void pointAt(ByteBuffer slot, int offset, int length) {
        if (slot != this.slot) {
            this.slot = slot;
            slotAddress = UnsafeMemory.unsafeGetLong(slot, ADDRESS_FIELD);
        }
        set(slotAddress + offset, length);
    }

    /** Chronicle's own has no write limit until it is cleared. */
    @Override
    public VanillaBytes<Void> bytesForWrite() {
        VanillaBytes<Void> bytes = super.bytesForWrite();
        bytes.clear();
        return bytes;
    }
}
