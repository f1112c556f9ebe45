package io.pigeonhole.internal.files;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.MappedByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The mappings that have been made. Only the collector unmaps, so a part that is still mapped is used again. A mapping
 * pins its inode, so the key of a live one cannot name another file.
 */
final class Mappings {
    /** A large heap may see no collection for days, so ask for one each time that so many more have gathered. */
    private static final int COLLECT_EVERY = 4096;

    private static final Map<Object, Mapping> BY_PART = new HashMap<>();

    private static int pruneAt = 64;
    private static int collectAt = COLLECT_EVERY;

    private Mappings() {}

    static synchronized @Nullable MappedByteBuffer find(Object part) {
        Mapping known = BY_PART.get(part);
        return known == null ? null : known.get();
    }

    static synchronized void add(Object part, MappedFile file, MappedByteBuffer buffer) {
        BY_PART.put(part, new Mapping(file, buffer));
    }

    /** Precedes each new mapping. It leaves an eighth of the limit to the JVM, which dies if it cannot map. */
    static synchronized void makeRoom() throws IOException {
        if (BY_PART.size() >= Math.min(pruneAt, collectAt)) {
            prune();
        }
        if (BY_PART.size() >= collectAt) {
            System.gc();
            prune();
            int limit = Host.maxMappings() / 8 * 7;
            if (BY_PART.size() >= limit) {
                throw new IOException("this process has " + BY_PART.size()
                        + " mappings in use; close some windows or mailboxes, or raise vm.max_map_count");
            }
            collectAt = Math.min(BY_PART.size() + COLLECT_EVERY, limit);
        }
    }

    static synchronized boolean includeDeletedFile() {
        return BY_PART.values().stream().anyMatch(Mapping::isOfDeletedFile);
    }

    private static void prune() {
        BY_PART.values().removeIf(mapping -> mapping.refersTo(null));
        pruneAt = Math.max(64, 2 * BY_PART.size());
    }

    private static final class Mapping extends WeakReference<MappedByteBuffer> {
        private final MappedFile file;

        Mapping(MappedFile file, MappedByteBuffer buffer) {
            super(buffer);
            this.file = file;
        }

        boolean isOfDeletedFile() {
            try {
                return !refersTo(null) && !file.isInPlace(0);
            } catch (IOException unreachable) {
                return true;
            }
        }
    }
}
