package io.pigeonhole.internal.files;

import io.pigeonhole.internal.platform.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Facts about this machine and process. */
public final class Host {
    private static final int USUAL_MAX_MAPPINGS = 65_530;
    private static final Path MAX_MAPPINGS = Path.of("/proc/sys/vm/max_map_count");

    private static Platform platform = Platform.ofThisMachine(temporaryDirectory());

    private Host() {}

    public static Platform platform() {
        return platform;
    }

    /** Lets a test stand in for another system. */
    public static void use(Platform other) {
        platform = other;
    }

    /** Whether the file's time lies after this boot. On Linux, {@code nanoTime} counts from the boot. */
    public static boolean isNewerThanBoot(Path file) throws IOException {
        long age = System.currentTimeMillis() - Files.getLastModifiedTime(file).toMillis();
        return age >= 0 && age < TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** How many mappings the system allows a process. */
    static int maxMappings() throws IOException {
        return Files.isReadable(MAX_MAPPINGS)
                ? Integer.parseInt(Files.readAllLines(MAX_MAPPINGS).get(0))
                : USUAL_MAX_MAPPINGS;
    }

    /** A 32-bit JVM may split an access to a long, and a peer would then see half of a trailer or a position. */
    static void requireWholeWords() throws IOException {
        if ("32".equals(System.getProperty("sun.arch.data.model"))) {
            throw new IOException("this is a 32-bit JVM; use a 64-bit one");
        }
    }

    public static long pid() {
        return ProcessHandle.current().pid();
    }

    public static Path temporaryDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
