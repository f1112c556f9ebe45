package io.pigeonhole.layout;

/**
 * How every file with a format starts. Bytes 12 to 23, and those from {@link #BYTES} on, are the format's own.
 *
 * <pre>
 *    0  magic               eight ASCII letters that name the format
 *    8  format version      32 bits: refuse any other
 *   24  required features   64 bits: refuse a file with a bit that you do not know
 *   32  optional features   64 bits: ignore the bits that you do not know
 * </pre>
 */
public final class Preamble {
    private static final int MAGIC = 0;
    private static final int VERSION = MAGIC + Long.BYTES;
    static final int OWN_FIELDS = VERSION + Integer.BYTES;
    private static final int REQUIRED_FEATURES = OWN_FIELDS + 3 * Integer.BYTES;
    private static final int OPTIONAL_FEATURES = REQUIRED_FEATURES + Long.BYTES;
    static final int BYTES = OPTIONAL_FEATURES + Long.BYTES;

    private final Region region;
    private final long magic;
    private final int version;

    /** Takes the magic and the version that this release writes and reads. */
    Preamble(Region region, long magic, int version) {
        this.region = region;
        this.magic = magic;
        this.version = version;
    }

    /** Fills a zeroed preamble. */
    public void initialize() {
        region.putLong(MAGIC, magic);
        region.putInt(VERSION, version);
    }

    public boolean hasMagic() {
        return region.getLong(MAGIC) == magic;
    }

    public boolean isReadable() {
        return region.getInt(VERSION) == version && region.getLong(REQUIRED_FEATURES) == 0;
    }

    void clearOptionalFeatures() {
        region.putLong(OPTIONAL_FEATURES, 0);
    }

    /** What the file asks for, against what this release reads. */
    @Override
    public String toString() {
        return "format version " + Integer.toUnsignedString(region.getInt(VERSION)) + " with required features 0x"
                + Long.toHexString(region.getLong(REQUIRED_FEATURES)) + ", and this release reads version " + version
                + " with none";
    }
}
