package io.pigeonhole.internal.files;

import java.io.File;
import java.nio.file.Path;

/**
 * Notices, without allocating, that a directory's files may have been deleted or replaced. That takes a change to the
 * directory or to one above it, and each change moves a modification time.
 */
public final class PathStamp {
    /** A time is too recent to go by: a second change in the same tick would not show in it. */
    public static final long UNSETTLED = -1;

    private static final long SETTLED_MILLIS = 1100;

    private final File[] directories;

    public PathStamp(Path absolute) {
        directories = new File[absolute.getNameCount() + 1];
        File directory = absolute.toFile();
        for (int i = 0; i < directories.length; i++, directory = directory.getParentFile()) {
            directories[i] = directory;
        }
    }

    /** A digest of the times, or {@link #UNSETTLED}. */
    public long read() {
        long now = System.currentTimeMillis();
        long digest = 0;
        for (File directory : directories) {
            long modified = directory.lastModified();
            if (now - modified < SETTLED_MILLIS) {
                return UNSETTLED;
            }
            digest = 31 * digest + modified;
        }
        return digest;
    }
}
