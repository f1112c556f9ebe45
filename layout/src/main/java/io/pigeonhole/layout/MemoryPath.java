package io.pigeonhole.layout;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Locale;
import org.agrona.DirectBuffer;

/**
 * How this JVM reaches shared memory, chosen once. Raw addresses are faster, and are used wherever the JVM allows them
 * without a warning. The bytes are the same either way, so peers on different paths share a mailbox.
 */
public enum MemoryPath {
    /** Raw addresses through {@code sun.misc.Unsafe}, which needs no flag and is silent up to JDK 23. */
    SUN_UNSAFE,

    /** Raw addresses through Agrona 2, which needs the flag that its users pass anyway. */
    AGRONA_UNSAFE,

    /** {@code ByteBuffer} alone, which always works. */
    BUFFER;

    private static final String PROPERTY = "pigeonhole.memory";
    private static final String UNSAFE_PACKAGE = "jdk.internal.misc";
    private static final int LAST_SILENT_JDK = 23;

    static final MemoryPath CHOSEN = choose(System.getProperty(PROPERTY, ""));

    /** Whether raw addresses are in use. The JIT drops the other path. */
    public static final boolean RAW = CHOSEN != BUFFER;

    private static MemoryPath choose(String wish) {
        return switch (wish.strip().toLowerCase(Locale.ROOT)) {
            case "" -> fastestSilent();
            case "buffer" -> BUFFER;
            case "raw" -> {
                MemoryPath path = fastestSilent();
                if (path == BUFFER) {
                    throw new IllegalStateException(PROPERTY + "=raw needs x86-64 or AArch64, and from JDK 24 also"
                            + " Agrona 2 and " + agronaFlag() + "; add what is missing, or leave the property out");
                }
                yield path;
            }
            default -> throw new IllegalStateException(PROPERTY + " must be raw or buffer, not \"" + wish + "\"");
        };
    }

    private static MemoryPath fastestSilent() {
        if (!isLittleEndianAndUnaligned(System.getProperty("os.arch", "")) || !buffersAreAsKnown()) {
            return BUFFER;
        }
        if (Runtime.version().feature() <= LAST_SILENT_JDK
                && System.getProperty("sun.misc.unsafe.memory.access", "allow").equals("allow")
                && exists("sun.misc.Unsafe")) {
            return SUN_UNSAFE;
        }
        return exists("org.agrona.UnsafeApi") && agronaHasItsFlag() ? AGRONA_UNSAFE : BUFFER;
    }

    /** The JVM flag that Agrona 2 needs in this JVM. */
    public static String agronaFlag() {
        Module agrona = DirectBuffer.class.getModule();
        return "--add-exports java.base/" + UNSAFE_PACKAGE + "="
                + (agrona.isNamed() ? agrona.getName() : "ALL-UNNAMED");
    }

    public static boolean agronaHasItsFlag() {
        return Object.class.getModule().isExported(UNSAFE_PACKAGE, DirectBuffer.class.getModule());
    }

    private static boolean isLittleEndianAndUnaligned(String processor) {
        return processor.equals("amd64") || processor.equals("x86_64") || processor.equals("aarch64");
    }

    /** Whether buffers have the private fields that {@link Raw} reads, as those of JDK 17 to 25 do. */
    private static boolean buffersAreAsKnown() {
        try {
            return Buffer.class.getDeclaredField("address").getType() == long.class
                    && !Buffer.class.getDeclaredField("segment").getType().isPrimitive()
                    && ByteBuffer.class.getDeclaredField("hb").getType() == byte[].class;
        } catch (NoSuchFieldException | SecurityException e) {
            return false;
        }
    }

    private static boolean exists(String className) {
        try {
            Class.forName(className, false, MemoryPath.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    static IllegalStateException unknownJvm(Exception cause) {
        return new IllegalStateException(
                "this JVM refuses raw addresses; start it with -D" + PROPERTY + "=buffer", cause);
    }
}
