package io.pigeonhole.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A slot's latest {@link SenderRecord senders}: the tail of its entry in the slot table. Epoch <i>e</i> has record <i>e</i>
 * mod 16. A sender fills the next record and then advances the epoch, so a death never leaves half a name.
 *
 * <pre>
 *    0  start    64 bits
 *    8  deaths   64 bits
 *   16  closed   64 bits: 1 once the sender has closed
 *   24  pid      32 bits
 *   28  length   8 bits, of the name; 3 bytes reserved
 *   32  name     UTF-8
 * </pre>
 */
public final class SenderLog {
    public static final int MAX_NAME_BYTES = 96;

    /** How many senders can be read, the current one included. One more record is being overwritten. */
    public static final int DEPTH = 15;

    private static final int RECORDS = DEPTH + 1;
    private static final int START = 0;
    private static final int DEATHS = START + Long.BYTES;
    private static final int CLOSED = DEATHS + Long.BYTES;
    private static final int PID = CLOSED + Long.BYTES;
    private static final int NAME_LENGTH = PID + Integer.BYTES;
    private static final int NAME = NAME_LENGTH + Integer.BYTES;
    private static final int RECORD_BYTES = NAME + MAX_NAME_BYTES;
    public static final int BYTES = RECORDS * RECORD_BYTES;

    private final Region region;
    private final SlotState state;

    public SenderLog(Region region, SlotState state) {
        this.region = region;
        this.state = state;
    }

    /** The epoch of the latest sender. */
    public long epoch() {
        return state.epoch();
    }

    /** The latest sender. A slot that never had one reads as closed and unnamed, in epoch 0. */
    public SenderRecord current() {
        while (true) {
            SenderRecord sender = read(state.epoch());
            if (sender != null) {
                return sender;
            }
        }
    }

    /** The sender of a published epoch, or null if its record has been reused. */
    public @Nullable SenderRecord read(long epoch) {
        if (epoch == 0) {
            return new SenderRecord(0, 0, 0, 0, true, "");
        }
        int at = offset(epoch);
        byte[] name = new byte[Math.min(Byte.toUnsignedInt(region.getByte(at + NAME_LENGTH)), MAX_NAME_BYTES)];
        region.getBytes(at + NAME, name, 0, name.length);
        SenderRecord sender = new SenderRecord(
                epoch,
                region.getLong(at + START),
                Integer.toUnsignedLong(region.getInt(at + PID)),
                region.getLong(at + DEATHS),
                isClosed(epoch),
                new String(name, UTF_8));
        VarHandle.loadLoadFence(); // the record is whole if the epoch, read after it, has not come round to it
        return state.epoch() - epoch < DEPTH ? sender : null;
    }

    /** Makes a sender the current sender. Only the holder of the slot's lock may call it. */
    public void append(String name, long pid, long start) {
        SenderRecord last = current();
        int at = offset(last.epoch() + 1);
        byte[] bytes = name.getBytes(UTF_8);
        region.putLong(at + START, start);
        region.putLong(at + DEATHS, last.deaths() + (last.closed() ? 0 : 1));
        region.putLong(at + CLOSED, 0);
        region.putInt(at + PID, (int) pid);
        region.putByte(at + NAME_LENGTH, (byte) bytes.length);
        region.putBytes(at + NAME, bytes, 0, bytes.length);
        state.nextEpoch();
    }

    /** Ends a sender's epoch from outside. The epoch goes once round the log, so the current record stays the same. */
    public void evict(long epoch) {
        state.skipEpochs(epoch, RECORDS);
    }

    public boolean isClosed(long epoch) {
        return region.getLongAcquire(offset(epoch) + CLOSED) != 0;
    }

    public void markClosed(long epoch) {
        region.putLongRelease(offset(epoch) + CLOSED, 1);
    }

    private static int offset(long epoch) {
        return (int) (epoch % RECORDS) * RECORD_BYTES;
    }
}
