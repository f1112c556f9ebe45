package io.pigeonhole.cli.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Finds the standard streams that were closed when this process started. The JVM opens its own files in their places,
 * so reading would give its bytes, and writing might succeed.
 */
public enum StandardStream {
    INPUT(0),
    OUTPUT(1),
    ERROR(2);

    private static final int ACCESS_MODE = 3;
    private static final int CLOSE_ON_EXEC = 1 << 19;
    private static final String FLAGS = "flags:";

    private final int descriptor;

    StandardStream(int descriptor) {
        this.descriptor = descriptor;
    }

    public Path path() {
        return Path.of("/dev/fd/" + descriptor);
    }

    /** The JVM's first file takes the lowest closed stream. A later one gets a jar, or {@code /dev/null} after it. */
    public boolean isClosed() {
        for (StandardStream lower : values()) {
            if (lower.descriptor < descriptor && lower.isTheJvms() && leadsTo(Path.of("/dev/null"))) {
                return true;
            }
        }
        return isTheJvms() || (this != INPUT && isReadOnly());
    }

    public void requireOpen() {
        if (isClosed()) {
            throw new Failure("standard " + name().toLowerCase(Locale.ROOT) + " is closed; redirect "
                    + (this == INPUT ? "it from" : "each closed stream to") + " a file, a pipe or /dev/null");
        }
    }

    public boolean leadsTo(Path file) {
        try {
            return Files.isSameFile(path(), file);
        } catch (IOException e) {
            return false;
        }
    }

    /** That is its class library, or a log. No descriptor that closes on exec can have been inherited. */
    private boolean isTheJvms() {
        return leadsTo(Path.of(System.getProperty("java.home"), "lib", "modules")) || (flags() & CLOSE_ON_EXEC) != 0;
    }

    private boolean isReadOnly() {
        return (flags() & ACCESS_MODE) == 0;
    }

    private int flags() {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/fdinfo/" + descriptor))) {
                if (line.startsWith(FLAGS)) {
                    return Integer.parseInt(line.substring(FLAGS.length()).strip(), 8);
                }
            }
        } catch (IOException expected) {
            // without /proc, take it for an ordinary stream
        }
        return ACCESS_MODE;
    }
}
