package io.pigeonhole.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Facts about this machine and process. */
public final class Host {
    public static final UUID NO_BOOT_ID = new UUID(0, 0);

    private static final int USUAL_MAX_MAPPINGS = 65_530;
    private static final Path MAX_MAPPINGS = Path.of("/proc/sys/vm/max_map_count");
    private static final Path MOUNTS = Path.of("/proc/self/mountinfo");
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final Path SELF = Path.of("/proc/self");
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    private Host() {}

    /** Changes at each boot, but a container may show its own. {@link #NO_BOOT_ID} where it is missing or hidden. */
    public static UUID bootId() throws IOException {
        String text = Files.isReadable(BOOT_ID) ? Files.readString(BOOT_ID).strip() : "";
        return text.isEmpty() ? NO_BOOT_ID : UUID.fromString(text);
    }

    /** Whether the file is known to lie in memory, which no reboot spares. */
    public static boolean isInMemory(Path file) throws IOException {
        if (!Files.isReadable(MOUNTS)) {
            return false;
        }
        long device = (Long) Files.getAttribute(file, "unix:dev");
        String majorMinor = ((device >>> 8) & 0xFFF) + ":" + ((device & 0xFF) | ((device >>> 12) & 0xFFF00));
        for (String mount : Files.readAllLines(MOUNTS, ISO_8859_1)) {
            if (mount.contains(" " + majorMinor + " /")
                    && (mount.contains(" - tmpfs ") || mount.contains(" - ramfs "))) {
                return true;
            }
        }
        return false;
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
