package io.pigeonhole.soak;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/**
 * A reused message of the soak. A life is one sender process, and numbers its messages from 0.
 *
 * <pre>
 *    0  checksum   CRC-32C of all that follows
 *    4  life       32 bits
 *    8  number     64 bits
 *   16  noise
 * </pre>
 */
final class Payload {
    static final int MAX_BYTES = 4096;

    private static final int CHECKSUM = 0;
    private static final int LIFE = CHECKSUM + Integer.BYTES;
    private static final int NUMBER = LIFE + Integer.BYTES;
    private static final int NOISE = NUMBER + Long.BYTES;

    final byte[] bytes = new byte[MAX_BYTES];
    private final ByteBuffer fields = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    private final byte[] noise = new byte[2 * MAX_BYTES];
    private final CRC32C crc = new CRC32C();

    Payload() {
        new SplittableRandom(0).nextBytes(noise);
    }

    /** Writes a message, mostly of one to four lines, and returns its length. */
    int write(int life, long number, SplittableRandom random) {
        int length = random.nextInt(NOISE, random.nextInt(256) == 0 ? MAX_BYTES + 1 : 200);
        fields.putInt(LIFE, life).putLong(NUMBER, number);
        System.arraycopy(noise, random.nextInt(MAX_BYTES), bytes, NOISE, length - NOISE);
        fields.putInt(CHECKSUM, checksum(length));
        return length;
    }

    boolean isWhole(int length) {
        return length >= NOISE && length <= MAX_BYTES && fields.getInt(CHECKSUM) == checksum(length);
    }

    int life() {
        return fields.getInt(LIFE);
    }

    long number() {
        return fields.getLong(NUMBER);
    }

    private int checksum(int length) {
        crc.reset();
        crc.update(bytes, LIFE, length - LIFE);
        return (int) crc.getValue();
    }
}
