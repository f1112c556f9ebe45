package io.pigeonhole.cli.kinds;

import java.nio.file.Path;
import java.util.List;

/** A kind of thing other than a mailbox: a service, a topic or a window. */
public interface Kind {
    /** What one is called, as in "a topic". */
    String noun();

    /** The headings of its table in {@code list}. The first column is the name, and the last a remark. */
    List<String> headings();

    /** Whether the path is of this kind, however damaged. */
    boolean isAt(Path path);

    Report look(Path path);

    /** Returns false if there was nothing to delete. */
    boolean delete(Path path);

    /** Whether it carries messages, and so has counts and can stall. */
    default boolean hasMetrics() {
        return true;
    }
}
