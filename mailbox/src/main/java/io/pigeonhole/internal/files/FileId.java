package io.pigeonhole.internal.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/** Tells files apart, whatever path leads to them. */
public final class FileId {
    private FileId() {}

    /** A key that no other file has while this one is open or mapped, or null if there is no such file. */
    public static @Nullable Object keyOf(Path path) throws IOException {
        return Host.platform().keyOf(path);
    }

    /** What is at this path, or null if nothing is. */
    public static @Nullable BasicFileAttributes attributesOf(Path path, LinkOption... options) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class, options);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    public static long inodeOf(Path path) throws IOException {
        return Host.platform().inodeOf(path);
    }
}
