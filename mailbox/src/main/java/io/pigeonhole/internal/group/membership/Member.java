package io.pigeonhole.internal.group.membership;

import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One process's attempt at a rank, which names all of its files: {@code rank-2-of-4-<nonce>.<suffix>}. The nonce is
 * random, so nothing that another attempt left behind is ever taken for this one's.
 */
public record Member(int rank, int size, long nonce) {
    private static final long NONCES = 1L << 60;
    private static final Pattern FILE = Pattern.compile("rank-(\\d{1,3})-of-(\\d{1,3})-([0-9a-f]{1,15})\\..+");

    public static Member fresh(int rank, int size) {
        return new Member(rank, size, ThreadLocalRandom.current().nextLong(NONCES));
    }

    /** The member that a file belongs to, or null if it is no group's. */
    static @Nullable Member owning(Path file) {
        var name = FILE.matcher(String.valueOf(file.getFileName()));
        return name.matches()
                ? new Member(
                        Integer.parseInt(name.group(1)),
                        Integer.parseInt(name.group(2)),
                        Long.parseLong(name.group(3), 16))
                : null;
    }

    String fileName(String suffix) {
        return "rank-" + rank + "-of-" + size + "-" + Long.toHexString(nonce) + "." + suffix;
    }
}
