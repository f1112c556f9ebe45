package io.pigeonhole.aeron;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;

/**
 * The two kinds of Aeron message that a bridge sends. All numbers are little-endian.
 *
 * <pre>
 *          data                                 status
 *   0  4   "PHD1"                               "PHS1"
 *   4  4   zero                                 the largest tag that the destination takes
 *   8  8   session                              session, or 0 for none
 *  16  8   offset of these bytes in it          offset up to which it is delivered
 *  24  8   id of the mailbox or topic           the largest payload that the destination takes
 *  32      the next bytes of its entries
 * </pre>
 */
final class Wire {
    static final int HEADER = 32;
    static final int DATA = 'P' | 'H' << 8 | 'D' << 16 | '1' << 24;
    static final int STATUS = 'P' | 'H' << 8 | 'S' << 16 | '1' << 24;

    /** Each end sends something at least this often. */
    static final long HEARTBEAT_NANOS = 50_000_000;

    private static final int MAGIC = 0;
    private static final int MAX_TAG = MAGIC + Integer.BYTES;
    private static final int SESSION = MAX_TAG + Integer.BYTES;
    private static final int OFFSET = SESSION + Long.BYTES;
    private static final int SOURCE = OFFSET + Long.BYTES;
    private static final int MAX_BYTES = SOURCE;

    private Wire() {}

    static void putData(MutableDirectBuffer buffer, int at, long session, long offset, long source) {
        put(buffer, at, DATA, 0, session, offset);
        buffer.putLong(at + SOURCE, source, LITTLE_ENDIAN);
    }

    static void putStatus(MutableDirectBuffer buffer, int at, long session, long offset, int maxTag, int maxBytes) {
        put(buffer, at, STATUS, maxTag, session, offset);
        buffer.putLong(at + MAX_BYTES, maxBytes, LITTLE_ENDIAN);
    }

    static boolean is(int kind, DirectBuffer buffer, int at, int length) {
        return length >= HEADER && buffer.getInt(at + MAGIC, LITTLE_ENDIAN) == kind;
    }

    static long session(DirectBuffer buffer, int at) {
        return buffer.getLong(at + SESSION, LITTLE_ENDIAN);
    }

    static long offset(DirectBuffer buffer, int at) {
        return buffer.getLong(at + OFFSET, LITTLE_ENDIAN);
    }

    static long source(DirectBuffer buffer, int at) {
        return buffer.getLong(at + SOURCE, LITTLE_ENDIAN);
    }

    static int maxTag(DirectBuffer buffer, int at) {
        return buffer.getInt(at + MAX_TAG, LITTLE_ENDIAN);
    }

    static long maxBytes(DirectBuffer buffer, int at) {
        return buffer.getLong(at + MAX_BYTES, LITTLE_ENDIAN);
    }

    private static void put(MutableDirectBuffer buffer, int at, int kind, int maxTag, long session, long offset) {
        buffer.putInt(at + MAGIC, kind, LITTLE_ENDIAN);
        buffer.putInt(at + MAX_TAG, maxTag, LITTLE_ENDIAN);
        buffer.putLong(at + SESSION, session, LITTLE_ENDIAN);
        buffer.putLong(at + OFFSET, offset, LITTLE_ENDIAN);
    }
}
