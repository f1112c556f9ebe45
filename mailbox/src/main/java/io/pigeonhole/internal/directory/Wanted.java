package io.pigeonhole.internal.directory;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an opener has said about a directory. Its {@code toString} lists the stated options for errors. */
public interface Wanted<G> {
    /** What a new file gets. */
    G geometry();

    /** Whether an existing file will do. */
    boolean accepts(G existing);

    /** The Unix group to share with, or null to keep a new directory private and accept any that exists. */
    @Nullable
    String group();

    /** The stated options, by the names of their accessors. */
    Map<String, String> details();
}
