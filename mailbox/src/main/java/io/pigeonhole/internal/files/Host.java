package io.pigeonhole.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.UUID;

/** Facts about this machine and process. */
public final class Host {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final Path SELF = Path.of("/proc/self");
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    private Host() {}

    /** Changes at each boot. All zeros where the system has none. */
    public static UUID bootId() throws IOException {
        return Files.exists(BOOT_ID) ? UUID.fromString(Files.readString(BOOT_ID).strip()) : new UUID(0, 0);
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

    public static int userId() throws IOException {
        return ownerOf(Files.exists(SELF) ? SELF : Path.of(System.getProperty("user.home")));
    }

    public static int ownerOf(Path path, LinkOption... options) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid", options);
    }

    public static Path sharedMemory() {
        return Files.isDirectory(SHARED_MEMORY) ? SHARED_MEMORY : temporaryDirectory();
    }

    public static Path temporaryDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
