package io.pigeonhole.internal.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Linux, and systems such as macOS that differ from it only in having no {@code /proc} and no {@code /dev/shm}. */
final class UnixPlatform implements Platform {
    private final Path proc;
    private final Path sharedMemory;
    private final Path temporary;

    UnixPlatform(Path proc, Path sharedMemory, Path temporary) {
        this.proc = proc;
        this.sharedMemory = sharedMemory;
        this.temporary = temporary;
    }

    @Override
    public boolean hasBells() {
        return true;
    }

    @Override
    public boolean hasUnixPermissions() {
        return true;
    }

    @Override
    public Path defaultDirectory() throws IOException {
        Path parent = Files.isDirectory(sharedMemory) ? sharedMemory : temporary;
        return parent.resolve("pigeonhole-" + Integer.toUnsignedString(userId()));
    }

    @Override
    public boolean isForeign(Path directory) throws IOException {
        int user = userId();
        return ownerOf(directory, LinkOption.NOFOLLOW_LINKS) != user || ownerOf(directory) != user;
    }

    @Override
    public @Nullable String faultOfName(String name) {
        return null;
    }

    @Override
    public UUID bootId() throws IOException {
        Path file = proc.resolve("sys/kernel/random/boot_id");
        String text = Files.isReadable(file) ? Files.readString(file).strip() : "";
        return text.isEmpty() ? NO_BOOT_ID : UUID.fromString(text);
    }

    @Override
    public boolean isInMemory(Path file) throws IOException {
        Path mounts = proc.resolve("self/mountinfo");
        if (!Files.isReadable(mounts)) {
            return false;
        }
        long device = (Long) Files.getAttribute(file, "unix:dev");
        String majorMinor = ((device >>> 8) & 0xFFF) + ":" + ((device & 0xFF) | ((device >>> 12) & 0xFFF00));
        for (String mount : Files.readAllLines(mounts, ISO_8859_1)) {
            if (mount.contains(" " + majorMinor + " /")
                    && (mount.contains(" - tmpfs ") || mount.contains(" - ramfs "))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public @Nullable Object keyOf(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    @Override
    public long inodeOf(Path file) throws IOException {
        return (Long) Files.getAttribute(file, "unix:ino");
    }

    @Override
    public void putInPlace(Path draft, Path target) throws IOException {
        Files.createLink(target, draft);
    }

    @Override
    public void replace(Path draft, Path target) throws IOException {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.deleteIfExists(path);
    }

    @Override
    public boolean mayEmpty(Path file) throws IOException {
        return Files.isWritable(file) && (Integer) Files.getAttribute(file, "unix:nlink") <= 1;
    }

    @Override
    public void finishDeletes() {
        // the kernel does so, when the last mapping goes
    }

    private static int ownerOf(Path path, LinkOption... options) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:uid", options);
    }

    private int userId() throws IOException {
        Path self = proc.resolve("self");
        return ownerOf(Files.exists(self) ? self : Path.of(System.getProperty("user.home")));
    }
}
