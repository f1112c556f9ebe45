package io.pigeonhole.cli.kinds;

import java.nio.file.Path;
import java.util.List;

/** A kind of directory other than a mailbox, such as a service. */
public interface Kind {
    /** The headings of its table in {@code list}. The first column is the name, and the last a remark. */
    List<String> headings();

    /** Whether the directory is of this kind, however damaged. */
    boolean isAt(Path directory);

    Report look(Path directory);

    /** Returns false if there was nothing to delete. */
    boolean delete(Path directory);
}
