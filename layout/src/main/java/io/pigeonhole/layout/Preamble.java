package io.pigeonhole.layout;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;

/**
 * How every file with a format starts. Bytes 12 to 23, and those from {@link #BYTES} on, are the format's own.
 *
 * <pre>
 *    0  magic               eight ASCII letters that name the format
 *    8  format version      32 bits: refuse any other
 *   24  required features   64 bits: refuse a file with a bit that you do not know
 *   32  optional features   64 bits: ignore the bits that you do not know
 * </pre>
 *
 * @param magic the eight letters
 * @param version what this release writes and reads
 */
public record Preamble(String magic, int version) {
    private static final int MAGIC = 0;
    private static final int VERSION = MAGIC + Long.BYTES;

    /** Where the format's first three 32-bit fields lie. */
    public static final int OWN_FIELDS = VERSION + Integer.BYTES;

    private static final int REQUIRED_FEATURES = OWN_FIELDS + 3 * Integer.BYTES;
    static final int OPTIONAL_FEATURES = REQUIRED_FEATURES + Long.BYTES;
    static final int BYTES = OPTIONAL_FEATURES + Long.BYTES;

    /** Fills the start of a zeroed file. */
    public void write(ByteBuffer file) {
        file.order(LITTLE_ENDIAN).put(MAGIC, magic.getBytes(US_ASCII)).putInt(VERSION, version);
    }

    public boolean hasMagic(Region file) {
        return file.view(MAGIC, Long.BYTES).equals(ByteBuffer.wrap(magic.getBytes(US_ASCII)));
    }

    public boolean canRead(Region file) {
        return file.getInt(VERSION) == version && file.getLong(REQUIRED_FEATURES) == 0;
    }

    /** What the file asks for, against what this release reads. */
    public String describe(Region file) {
        return "format version " + Integer.toUnsignedString(file.getInt(VERSION)) + " with required features 0x"
                + Long.toHexString(file.getLong(REQUIRED_FEATURES)) + ", and this release reads version " + version
                + " with none";
    }
}
